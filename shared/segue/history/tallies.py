"""A listener's plays and skips, summed up by artist."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Floats, Ints, Table, order_by, run_lengths, starts_run
from segue.history.calendar import WEEK

# In weeks: a season, a fortnight, and about a day. Stored summaries depend on them.
HALF_LIVES = (13, 2, 0.1)
_RATES = np.float32(-1 / WEEK) / np.array(HALF_LIVES, np.float32)


@dataclass(frozen=True, eq=False)
class Tallies(Table):
    """A row stands for any number of plays of one artist, who may have several rows."""

    artist: Ints
    plays: Ints
    first: Ints
    last: Ints
    recent: Floats  # (rows, half-lives): the plays, each fading from its time until `last`

    @classmethod
    def of(cls, artist: Ints, time: Ints) -> Self:
        """A row for each play."""
        ones = np.ones((len(time), len(HALF_LIVES)), np.float32)
        return cls(artist, np.ones(len(time), np.int64), time, time, ones)

    @classmethod
    def empty(cls) -> Self:
        return cls.of(np.empty(0, np.int64), np.empty(0, np.int64))

    def merged(self) -> Self:
        """One row for each artist, in order."""
        order = order_by(self.artist)
        artist, ends = self.artist[order], self.last[order]
        starts = np.flatnonzero(starts_run(artist))
        last = np.maximum.reduceat(ends, starts)
        ages = last.repeat(run_lengths(starts, len(artist))) - ends
        return type(self)(
            artist[starts],
            np.add.reduceat(self.plays[order], starts),
            np.minimum.reduceat(self.first[order], starts),
            last,
            np.add.reduceat(self.recent.take(order, axis=0).T * _fading(ages), starts, axis=1).T,
        )

    def recent_at(self, time: int) -> Floats:
        """(half-lives, rows)."""
        return np.asarray(self.recent.T * _fading(time - self.last))


@dataclass(frozen=True, eq=False)
class Encounters(Table):
    """How often an artist was heard at all. They may have several rows."""

    artist: Ints
    listens: Ints
    skips: Ints

    def merged(self) -> Self:
        ordered = self[order_by(self.artist)]
        starts = np.flatnonzero(starts_run(ordered.artist))
        sums = (np.add.reduceat(each, starts) for each in (ordered.listens, ordered.skips))
        return type(self)(ordered.artist[starts], *sums)


def _fading(seconds: Ints) -> Floats:
    # Not down to zero, since processors are slow on the smallest floats.
    return np.asarray(np.exp2(np.maximum(_RATES[:, None] * seconds.astype(np.float32), -60)))
