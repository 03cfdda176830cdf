"""What listeners play next: which artists share a listening run, and who leads to whom."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Bools, Floats, Ints, order_by, starts_run, unit
from segue.discovery.ledger import Ledger, decay
from segue.history.plays import starts_listening
from segue.matrices import blocks, scaled, strongest, top_axes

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
        listener = ledger.listener.astype(np.int32)[pair]
        turns = _Turns(listener, artist, decay(ledger.age[rows], _HALF_LIFE), artists)
        run = new_run[rows].cumsum(dtype=np.int32)
        last_track = plays.track[np.append(rows[1:], len(plays)) - 1]
        is_discovery = (ledger.first[pair] == rows) & ledger.discovered[pair]
        del rows, pair

        beside = turns.links(artist, artists, run, lags=(-3, -2, -1, 1, 2, 3))
        onward = turns.links(artist, artists, listener, lags=(1, 2, 3, 4, 5, 6), into=is_discovery)
        degree = beside.sum(axis=1) + 5
        # The first axis only says who is popular.
        strengths, axes = top_axes(scaled(beside, degree**-0.5, degree**-0.5), _RANK + 1)
        return cls(
            _strongest(beside, degree**-0.5),
            _strongest(onward),
            _strongest(turns.links(last_track, tracks, run, lags=(1, 2))),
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
        lags: tuple[int, ...],
        into: Bools | None = None,
    ) -> csr_array:
        """From each turn's `source` to the artists so many turns on, with the same `within`."""
        linked = np.zeros((len(source), len(lags)), dtype=bool)
        for column, lag in enumerate(lags):
            start, end = (slice(-abs(lag)), slice(abs(lag), None))[:: np.sign(lag)]
            onto = (within[start] == within[end]) & (self.artist[start] != self.artist[end])
            linked[start, column] = onto if into is None else onto & into[end]
        turns = np.flatnonzero(source >= 0)
        turns = turns[order_by(source[turns])]
        none = np.empty(0, np.int32)
        parts: list[tuple[Floats, Ints, Ints]] = [(np.empty(0, np.float32), none, none)]
        for rows in blocks(np.flatnonzero(starts_run(source[turns])), len(turns)):
            some = turns[rows]
            which, step = np.divmod(np.flatnonzero(linked.take(some, axis=0)), len(lags))
            if len(which):
                parts.append(self._shared(source, some[which], np.array(lags)[step]))
        weight, row, target = map(np.concatenate, zip(*parts, strict=True))
        return csr_array((weight, (row, target)), (sources, self.artists))

    def _shared(self, source: Ints, turn: Ints, lag: Ints) -> tuple[Floats, Ints, Ints]:
        """The weight, source and artist of each link that enough listeners made."""
        row, target = source[turn].astype(np.int32), self.artist[turn + lag].astype(np.int32)
        order = order_by(row, target)  # stable, so each link's listeners stay in order
        new_link = starts_run(row, target[order])
        new_vote = new_link | starts_run(self.listener[turn][order])
        repeats = np.bincount(new_vote.cumsum() - 1, (self.weight[turn] / np.abs(lag))[order])
        link = new_link[new_vote].cumsum() - 1
        # However often a listener repeats a link, they count as one at most.
        weight = -np.bincount(link, np.expm1(-repeats.astype(np.float32)))
        shared = np.flatnonzero(np.bincount(link) >= _MIN_LISTENERS)
        first = order[np.flatnonzero(new_link)[shared]]
        return weight[shared].astype(np.float32), row[first], target[first]


def _strongest(links: csr_array, column_weights: Floats | None = None) -> csr_array:
    entries = links.tocoo()
    strength = (
        entries.data if column_weights is None else entries.data * column_weights[entries.col]
    )
    kept = np.sort(strongest(entries.row, strength, _LINKS_A_ROW))
    return csr_array((entries.data[kept], (entries.row[kept], entries.col[kept])), links.shape)
