"""What Segue answers."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from segue.contracts.fields import Message
from segue.contracts.models import ModelCard
from segue.contracts.phases import Phase


class Success(Message):
    ok: Literal[True] = True


class Problem(Message):
    code: str
    message: str


class Failure(Message):
    ok: Literal[False] = False
    error: Problem


class Item(Message):
    artist: str
    track: str
    score: float
    reason: str
    # Only for a track of the operator's library.
    track_id: str | None = Field(None, exclude_if=lambda value: value is None)


class Heading(Message):
    """Where listeners with a similar taste went, and whether the list follows them."""

    followed: bool
    transitions: int
    coherence: float | None
    origin: list[str]
    destination: list[str]
    summary: str


class Recommendations(Success):
    model: str
    strategy: str
    heading: Heading
    items: list[Item]
    note: str | None = None


class Preference(Message):
    kind: Literal["rating", "block", "left_out"]
    artist: str
    track: str | None
    stars: int | None
    until: datetime | None
    since: datetime
    # False where neither the map nor the library has this name, so that it may be misspelt.
    recognised: bool | None


class Preferences(Success):
    user: str
    total: int
    items: list[Preference]  # newest first
    shown: int


class Week(Message):
    start: datetime
    plays: int
    centroid: list[float] | None
    deviation: float | None
    near: str | None


class Transition(Message):
    start: list[float]
    end: list[float]
    ratio: float
    began: datetime
    ended: datetime
    origin: list[str]
    destination: list[str]


class History(Success):
    user: str
    model: str | None
    listens: int
    weeks: list[Week]
    transition: Transition | None
    phases: list[Phase]


class Trained(Success):
    model: str | None
    card: ModelCard | None
