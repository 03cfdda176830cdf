"""How far a sync has come."""

from typing import NamedTuple

# Players that were offline send their listens late. Last.fm takes them for two weeks.
LATE_SECONDS = 14 * 86_400


class Bookmark(NamedTuple):
    """A pass goes from the newest listen back to `after`."""

    after: int = 0
    before: int | None = None  # where an unfinished pass goes on
    newest: int = 0
    erased: int = 0  # the broker's time of the listener's last erasure before this bookmark

    def finished(self) -> "Bookmark":
        return self._replace(after=max(self.after, self.newest - LATE_SECONDS), before=None)
