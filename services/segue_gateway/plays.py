"""The checks of plays and times that both scrobbling protocols make."""

from segue.contracts.fields import EARLIEST_TIME
from segue.contracts.scrobbles import CLOCK_TOLERANCE, Scrobble
from segue.errors import BadRequest


def fault_of(scrobble: Scrobble, now: int) -> tuple[str, str] | None:
    """The field and its problem. So what the gateway accepts never becomes a dead letter."""
    if scrobble.listened_at >= now + CLOCK_TOLERANCE:
        return "listened_at", "lies in the future"
    if "\0" in scrobble.artist + scrobble.track:
        return "artist" if "\0" in scrobble.artist else "track", "holds a NUL character"
    return None


def bound(name: str, seconds: int) -> int:
    """One end of a span of time that a caller asks for."""
    if seconds >= EARLIEST_TIME * 1000:
        raise BadRequest(f"{name}: looks like milliseconds; give seconds")
    return seconds
