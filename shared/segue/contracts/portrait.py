"""All that the charts of a listener's page are drawn from.

A moment is a position in `Portrait.weeks`, and a point is a place on the `Sheet`.
"""

from datetime import date
from typing import Literal

from segue.contracts.fields import Message, Name
from segue.contracts.replies import Success
from segue.contracts.requests import Request

Point = tuple[float, float]


class ShowPortrait(Request):
    type: Literal["portrait"] = "portrait"
    user: Name


class DiaryWeek(Message):
    start: date
    plays: int
    artists: list[str]  # the most played first
    centroid: list[float] | None
    deviation: float | None


class Band(Message):
    artist: str
    plays: int
    middle: int  # the moment by which half of those plays were over
    # At each of `Stream.moments`: smoothed plays a week, over the root of all bands' sum.
    heights: list[float]


class Stream(Message):
    moments: list[int]
    bands: list[Band]  # the most played first


class Stretch(Message):
    """Some weeks, with the artists who set them apart."""

    first: int
    last: int
    artists: list[str]


class Move(Message):
    """The transition, which lies between the two stretches."""

    before: Stretch
    after: Stretch
    ratio: float


class Landmark(Message):
    artist: str
    point: Point
    kind: Literal["played", "ahead", "other"]


class Current(Message):
    """Where the listeners who started near a point went."""

    point: Point
    angle: int  # in degrees, from the first axis toward the second
    flatness: float  # the share of the vector's length that lies in the sheet
    coherence: float


class Sheet(Message):
    """The plane through the map in which this listener moved most. Its middle is (0, 0)."""

    reach: Point  # half its width and half its height
    shown: float  # the share of the weekly centroids' variance that lies in it
    points: list[Point | None]  # each week's centroid
    trail: list[Point | None]  # the same, smoothed
    landmarks: list[Landmark]  # the most telling first, who may lie beyond the reach
    currents: list[Current]
    move: tuple[Point, Point] | None
    present: Point | None
    ahead: Point | None  # where listeners like them went, if they agree
    heading: str | None


class Portrait(Success):
    user: str
    model: str | None
    listens: int
    artists: int
    # From the first play to the last, with silent weeks, of which a long run is cut short.
    weeks: list[DiaryWeek]
    stream: Stream
    phases: list[Stretch]
    move: Move | None
    sheet: Sheet | None  # None without a model, or without a play on the map
