"""What the thesis's measures find. It names no listener. None stands where no case exists."""

from typing import Literal

from pydantic import BaseModel

from segue.contracts.requests import RegionVariant
from segue.evaluation.intervals import Estimate

# Toward the map's centre; one vector for everybody; the two fitted together.
Cheap = Literal["centre", "everybody", "both"]
Axis = Literal["control", "region", "random", Cheap]


class Count(BaseModel):
    name: str
    value: int
    published: int


class Distance(BaseModel):
    table: str
    name: str
    value: Estimate | None
    published: float


class Histogram(BaseModel):
    edges: list[float]
    counts: list[int]
    # The shortest of those that go into refinement.
    least_long: float | None


class Statistics(BaseModel):
    counts: list[Count]  # Table 3.1
    distances: list[Distance]  # Tables 3.2 and 3.3
    lengths: Histogram  # Figure 3.1


class Angles(BaseModel):
    """In radians, to the true transition, all on the same cases."""

    region: Estimate
    cheap: dict[Cheap, Estimate]
    # Case by case, the angle of `both` less that of the region vector.
    lead: Estimate


class PublishedAngles(BaseModel):
    table: str
    share: float
    individual: float | None
    region: float | None


class AngleRow(BaseModel):
    variant: RegionVariant
    neighbours: int
    min_coherence: float
    cases: int
    share: float  # of the control vectors
    individual: Estimate | None  # the mean angle to the single neighbours
    angles: Angles | None
    published: PublishedAngles | None


class Headline(BaseModel):
    """The region vector that a request gets by default, wherever a list would follow it."""

    served: AngleRow
    reaches_thesis: bool  # as small an angle as the thesis's best, on as many cases
    beats_cheap: bool  # a smaller mean angle than each cheap explanation


class Area(BaseModel):
    """The ball and the cone along one kind of axis. Shares and scores are in per cent."""

    ball_share: Estimate  # equation 3.1
    cone_share: Estimate
    own_songs: float  # the mean number in the cone
    all_songs: float
    score: Estimate  # equation 3.2
    published_score: float | None  # the mean of the ten examples in Table 3.10 or 3.11


class AreaRow(BaseModel):
    variant: RegionVariant
    neighbours: int
    # The thesis's cones end at twice the axis's length, which in a hollow map may reach no song.
    bounded: bool
    cases: int
    areas: dict[Axis, Area]
    # Table 3.12: the region's score over the centre's, on the cases where that is not zero.
    ratio: Estimate | None
    ratio_cases: int
    published_control_score: float | None
    published_ratio: float | None


class Trial(BaseModel):
    """A way to find the end point, on the cases where all such ways find one."""

    name: str
    cases: int
    angles: Angles
    # Of the songs nearest the end point, the per cent that the listener played afterwards.
    played: Estimate
    # Case by case, less the plain method's.
    angle_change: Estimate
    played_change: Estimate


class ThesisReport(BaseModel):
    dimensions: int
    controls: int
    headline: Headline
    statistics: Statistics
    angles: list[AngleRow]
    areas: list[AreaRow]
    future_work: list[Trial]
