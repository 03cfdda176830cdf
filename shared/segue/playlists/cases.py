"""Retrieval: the cases that hold some songs, and the other songs that they vote for."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import (
    Bools,
    Floats,
    Ints,
    best,
    distinct,
    first_of_each,
    order_by,
    rank_in_run,
    spans,
    starts_run,
)
from segue.matrices import strongest
from segue.playlists.patterns import MIN_SOURCES, coherence
from segue.playlists.sequences import Sequences
from segue.playlists.tallies import Tally
from segue.playlists.variety import variety

CASE_SONGS = 45
CASES_A_SONG = 300
RETRIEVED = 100


@dataclass(frozen=True, eq=False)
class Cases:
    # Case c has the songs[bounds[c] : bounds[c + 1]], without their order.
    bounds: Ints
    songs: Ints
    source: Ints  # numbered afresh, so that it names nobody
    public: Bools
    # Song s is in the cases holder[holder_bounds[s] : holder_bounds[s + 1]], best first.
    holder_bounds: Ints
    holder: Ints
    merit: Floats

    @classmethod
    def index(cls, sequences: Sequences, public: Bools, artists: Ints) -> Self:
        """`public` is for each row, and `artists` for each song that there is."""
        case, song = in_pieces(sequences), sequences.song
        sizes = np.bincount(case)
        # By the song, since a product would leave nothing of a long case. A case in which the
        # seed is part of no pattern still tells what goes with it.
        varied = variety(case, song, artists[song]) ** (1 / sizes)
        merit = (varied / np.sqrt(sizes))[case] * (1 + np.log1p(coherence(sequences)))

        # A song that comes twice in a case has it once, with the higher merit.
        order = order_by(song, case)
        starts = np.flatnonzero(starts_run(song[order], case[order]))
        order, merit = order[starts], np.maximum.reduceat(merit[order], starts)
        kept = strongest(song[order], merit, CASES_A_SONG)
        order = order[kept]
        members = distinct(case << 32 | song)
        firsts = starts_run(case)
        return cls(
            bounds=np.searchsorted(members >> 32, np.arange(len(sizes) + 1)),
            songs=(members & 0xFFFFFFFF).astype(np.int32),
            source=np.cumsum(starts_run(sequences.source[firsts]), dtype=np.int32),
            public=public[firsts],
            holder_bounds=np.searchsorted(song[order], np.arange(len(artists) + 1)),
            holder=case[order].astype(np.int32),
            merit=merit[kept].astype(np.float32),
        )

    def retrieve(self, songs: Ints, weights: Floats) -> tuple[Ints, Floats]:
        """The best cases for these songs and their scores: variety times coherence."""
        rows, which = spans(self.holder_bounds[songs], self.holder_bounds[songs + 1])
        found = Tally.of(self.holder[rows], self.merit[rows] * weights[which])
        top = best(found.total, 3 * RETRIEVED)
        # One case a source, so that a listener's habit is one vote.
        top = top[first_of_each(self.source[found.number[top]])[:RETRIEVED]]
        return found.number[top], found.total[top]

    def votes(self, songs: Ints, weights: Floats) -> Tally:
        """Each song's share of the retrieved cases. One private case is not enough."""
        cases, scores = self.retrieve(songs, weights)
        rows, which = spans(self.bounds[cases], self.bounds[cases + 1])
        voted = self.songs[rows]
        votes = Tally.of(voted, (scores**2 / (scores**2).sum())[which])
        if (public := self.public[cases]).all():
            return votes
        enough = votes.terms >= MIN_SOURCES
        enough[votes.number.searchsorted(voted[public[which]])] = True
        return votes[enough]


def in_pieces(sequences: Sequences) -> Ints:
    """Numbers the rows' cases: a long sequence makes several, of equal length."""
    numbers = sequences.numbers
    sizes = np.bincount(numbers)[numbers]
    piece = rank_in_run(numbers) * -(-sizes // CASE_SONGS) // sizes
    return np.cumsum(starts_run(numbers, piece)) - 1
