"""What listeners play next: which artists share a listening run, and who leads to whom."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Bools, Floats, Ints, rank_in_run, starts_run
from segue.discovery.factors import top_axes, unit
from segue.discovery.ledger import Ledger, decay
from segue.history.plays import starts_listening

_LINKS_A_ROW = 300
# What one listener alone did is that listener's data, and no ground for saying "listeners".
_MIN_LISTENERS = 2
_HALF_LIFE = 52
_RANK = 64


@dataclass(frozen=True, eq=False)
class Sequences:
    """A link's weight is about the number of listeners who made it lately."""

    beside: csr_array  # (artists, artists): played within three artists of each other
    onward: csr_array  # (artists, artists): the column was first played soon after the row
    after_track: csr_array  # (tracks, artists)
    degree: Floats  # the weight of each artist's links in `beside`
    place: Floats  # (artists, rank): unit vectors, close for artists with the same neighbours

    @classmethod
    def learn(cls, ledger: Ledger, tracks: int) -> Self:
        plays, artists = ledger.plays, ledger.shape[1]
        new_run = starts_listening(plays.listener, plays.time)
        # An album played through is one turn of its artist.
        rows = np.flatnonzero(new_run | starts_run(plays.artist))
        pair, artist = ledger.pair[rows], plays.artist[rows]
        turns = _Turns(ledger.listener[pair], artist, decay(ledger.age[rows], _HALF_LIFE), artists)
        run = np.cumsum(new_run, dtype=int)[rows]
        last_track = plays.track[np.append(rows[1:], len(plays)) - 1]
        is_discovery = (ledger.first[pair] == rows) & ledger.discovered[pair]

        beside = turns.links(artist, artists, run, reach=3, both_ways=True)
        onward = turns.links(artist, artists, turns.listener, reach=6, into=is_discovery)
        degree = beside.sum(axis=1) + 5
        scaled = csr_array(beside / np.sqrt(degree)[:, None] / np.sqrt(degree))
        # The first axis only says who is popular.
        strengths, axes = top_axes(scaled, _RANK + 1)
        return cls(
            _strongest(beside, degree**-0.5),
            _strongest(onward),
            _strongest(turns.links(last_track, tracks, run, reach=2)),
            degree,
            unit((axes * strengths)[:, 1:]),
        )


@dataclass(frozen=True, eq=False)
class _Turns:
    listener: Ints
    artist: Ints
    weight: Floats
    artists: int

    def links(
        self,
        source: Ints,
        sources: int,
        within: Ints,
        reach: int,
        both_ways: bool = False,
        into: Bools | None = None,
    ) -> csr_array:
        """From each turn's `source` to the artists of the next turns with the same `within`."""
        keys, weights = [], []
        for lag in range(1, reach + 1):
            linked = (within[lag:] == within[:-lag]) & (self.artist[lag:] != self.artist[:-lag])
            linked &= source[:-lag] >= 0
            before = np.flatnonzero(linked if into is None else linked & into[lag:])
            for start, end in [(before, before + lag), (before + lag, before)][: 1 + both_ways]:
                link = source[start].astype(np.int64) * self.artists + self.artist[end]
                keys.append(link * (self.listener[-1] + 1) + self.listener[start])
                weights.append(self.weight[start] / lag)
        key, which = np.unique(np.concatenate(keys), return_inverse=True)
        # However often a listener repeats a link, they count as one at most.
        weight = -np.expm1(-np.bincount(which, np.concatenate(weights)))
        link = key // (self.listener[-1] + 1)
        which = np.cumsum(starts_run(link)) - 1
        shared = np.bincount(which)[which] >= _MIN_LISTENERS
        places = np.divmod(link[shared], self.artists)
        return csr_array((weight[shared], places), (sources, self.artists), np.float32)


def _strongest(links: csr_array, column_weights: Floats | None = None) -> csr_array:
    entries = links.tocoo()
    strength = (
        entries.data if column_weights is None else entries.data * column_weights[entries.col]
    )
    order = np.lexsort((-strength, entries.row))
    kept = order[rank_in_run(entries.row[order]) < _LINKS_A_ROW]
    return csr_array((entries.data[kept], (entries.row[kept], entries.col[kept])), links.shape)
