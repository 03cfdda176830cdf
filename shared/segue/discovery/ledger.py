"""Who has played whom, since when and how much: what all evidence is learned from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Bools, Floats, Ints, order_by, run_lengths, starts_run
from segue.history.calendar import WEEK
from segue.matrices import blocks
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
        listeners = np.flatnonzero(starts_run(plays.listener))
        pair, firsts, counts, pairs = np.empty(len(plays), np.intp), [], [], 0
        for rows in blocks(listeners, len(plays)):
            listener, artist = starts_run(plays.listener[rows]).cumsum(), plays.artist[rows]
            order = order_by(listener, artist)
            # The order keeps each listener's plays within their own rows.
            starts = np.flatnonzero(starts_run(listener, artist[order]))
            firsts.append(rows.start + order[starts])
            counts.append(run_lengths(starts, len(order)))
            pair[rows][order] = np.arange(pairs, pairs + len(starts)).repeat(counts[-1])
            pairs += len(starts)
        first, count = np.concatenate(firsts), np.concatenate(counts)
        age = ((now - plays.time).clip(min=0) / WEEK).astype(np.float32)
        listener, artist = listeners.searchsorted(first, "right") - 1, plays.artist[first]
        return cls(plays, (len(listeners), artists), age, pair, listener, artist, first, count)

    @cached_property
    def known_for(self) -> Floats:
        """For each pair, the age of its first play."""
        return self.age[self.first]

    @cached_property
    def discovered(self) -> Bools:
        """Marks the pairs that began after their listener had settled in."""
        began = self.age[starts_run(self.plays.listener)]
        return np.asarray(began[self.listener] - self.known_for > _SETTLING_WEEKS)

    def recent(self, half_life: float) -> Floats:
        """For each pair, its plays, the older ones counting for less."""
        return _sums(self.pair, decay(self.age, half_life), len(self.count))

    def recent_before(self, half_life: float, weeks: int, steps: int) -> Floats:
        """(steps, pairs): what `recent` was so many weeks ago, twice as many, and so on."""
        step = (self.age / weeks).clip(max=steps).astype(np.uint8)
        weights = decay(self.age - step * np.float32(weeks), half_life)
        sums = _sums(self.pair * (steps + 1) + step, weights, len(self.count) * (steps + 1))
        sums = sums.reshape(-1, steps + 1).T[1:].copy()
        for later, earlier in zip(sums[-2::-1], sums[::-1], strict=False):
            later += earlier * 0.5 ** (weeks / half_life)
        return sums

    def by_artist(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.artist, values, self.shape[1]).astype(np.float32)

    def by_listener(self, values: Floats | Bools) -> Floats:
        return np.bincount(self.listener, values, self.shape[0]).astype(np.float32)

    def matrix(self, values: Floats | Bools) -> csr_array:
        entries = np.array(values, np.float32), self.artist.astype(np.int32), self._bounds.copy()
        return csr_array(entries, self.shape)

    @cached_property
    def _bounds(self) -> Ints:
        return self.listener.searchsorted(np.arange(self.shape[0] + 1)).astype(np.int32)


def _sums(places: Ints, weights: Floats, size: int) -> Floats:
    """As `np.bincount`, which would take twice the memory and a copy of the weights."""
    sums = np.zeros(size, np.float32)
    np.add.at(sums, places, weights)
    return sums
