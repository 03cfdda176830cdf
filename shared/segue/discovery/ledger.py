"""Who has played whom, since when and how much: what all evidence is learned from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Bools, Floats, Ints, starts_run
from segue.history.calendar import WEEK
from segue.taste.profile import MappedPlays

# An artist is taken up with this many plays.
TAKEN_UP = 3
# In a history's first weeks every artist is new to the record, but few are to the listener.
_SETTLING_WEEKS = 4


def decay(age: Floats, half_life: float) -> Floats:
    return np.asarray(np.exp2(age / -half_life))


def saturate(plays: Floats | Ints) -> Floats:
    """The hundredth play says less about a taste than the first."""
    return np.sqrt(np.log1p(plays))


@dataclass(frozen=True, eq=False)
class Ledger:
    """A pair is a listener and an artist whom they have played. Ages are weeks before `now`."""

    plays: MappedPlays
    shape: tuple[int, int]  # listeners, artists
    # For each play:
    age: Floats
    pair: Ints
    # For each pair, in order of listener and artist:
    listener: Ints
    artist: Ints
    first: Ints  # the row of its first play
    count: Ints

    @classmethod
    def of(cls, plays: MappedPlays, artists: int, now: int) -> Self:
        listener = np.cumsum(starts_run(plays.listener)) - 1
        keys, first, pair, count = np.unique(
            listener * artists + plays.artist,
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        age = ((now - plays.time) / WEEK).clip(min=0).astype(np.float32)
        shape = int(listener[-1]) + 1, artists
        return cls(plays, shape, age, pair, keys // artists, keys % artists, first, count)

    @cached_property
    def known_for(self) -> Floats:
        """For each pair, the age of its first play."""
        return self.age[self.first]

    @cached_property
    def discovered(self) -> Bools:
        """Marks the pairs that began after their listener had settled in."""
        began = self.age[starts_run(self.plays.listener)]
        return np.asarray(began[self.listener] - self.known_for > _SETTLING_WEEKS)

    def recent(self, half_life: float, weeks_ago: float = 0) -> Floats:
        """For each pair, its plays up to that time, the older ones counting for less."""
        rows = self.age >= weeks_ago
        weights = decay(self.age[rows] - weeks_ago, half_life)
        return np.bincount(self.pair[rows], weights, len(self.count)).astype(np.float32)

    def by_artist(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.artist, values, self.shape[1]).astype(np.float32)

    def by_listener(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.listener, values, self.shape[0]).astype(np.float32)

    def matrix(self, values: Floats | Bools) -> csr_array:
        return csr_array((values, (self.listener, self.artist)), self.shape, np.float32)
