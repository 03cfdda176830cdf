"""The checks of plays and times that both scrobbling protocols make."""

from collections.abc import Callable
from typing import NamedTuple, Self

from pydantic import ValidationError

from segue.contracts.fields import EARLIEST_TIME, explain
from segue.contracts.scrobbles import Scrobble, rejection_of
from segue.errors import BadRequest


class Fault(NamedTuple):
    field: str
    problem: str

    @classmethod
    def of(cls, explanation: str) -> Self:
        field, _, problem = explanation.partition(": ")
        return cls(field, problem)


def judge(read: Callable[[], Scrobble], now: int) -> Scrobble | Fault:
    """The play that `read` makes, or its fault. What passes never becomes a dead letter."""
    try:
        scrobble = read()
    except ValidationError as error:
        return Fault.of(explain(error))
    if rejection := rejection_of(scrobble, now):
        if rejection.reason != "too_large":
            return Fault.of(rejection.detail)
        is_artist = len(scrobble.artist) > len(scrobble.track)
        return Fault("artist" if is_artist else "track", f"makes {rejection.detail}")
    if "\0" in scrobble.artist + scrobble.track:
        return Fault("artist" if "\0" in scrobble.artist else "track", "holds a NUL character")
    return scrobble


def bound(name: str, seconds: int) -> int:
    """One end of a span of time that a caller asks for."""
    if seconds >= EARLIEST_TIME * 1000:
        raise BadRequest(f"{name}: looks like milliseconds; give seconds")
    return seconds
