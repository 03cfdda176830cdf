"""Patterns: runs of songs that several sources play in the same order (Baccigalupo and Plaza)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np

from segue.arrays import Bools, Floats, Ints, Table, number, order_by, spans, starts_run
from segue.matrices import strongest
from segue.playlists.sequences import Sequences
from segue.playlists.tallies import Tally

ALPHA = 0.5  # what each song less costs a pattern
BETA = 0.5  # the usual penalty on popularity
THETA = 4  # the longest pattern
# What one listener alone plays is no pattern, and is theirs.
MIN_SOURCES = 2
MAX_CONTINUATIONS = 100

_Songs = TypeVar("_Songs", int, np.ndarray[Any, Any])


@dataclass(frozen=True, eq=False)
class Patterns(Table):
    """Each pattern as a song and the songs that lead to it, from either side."""

    lead: Ints  # sorted keys
    song: Ints
    weight: Floats  # alpha ** (theta - length) * phi

    @classmethod
    def find(cls, sequences: Sequences, public: Bools) -> Self:
        """Two neighbours in a `public` sequence count even where they occur only once."""
        parts = []
        for length in range(2, THETA + 1):
            starts, songs, which, phi = _stretches(sequences, length)
            kept = (phi[which] >= MIN_SOURCES) | (public[starts] & (length == 2))
            example = np.full(len(phi), -1)
            example[which[kept]] = np.flatnonzero(kept)
            songs = [column[example[example >= 0]] for column in songs]
            weight = (ALPHA ** (THETA - length) * phi[example >= 0]).astype(np.float32)
            for forward, (*lead, last) in ((True, songs), (False, songs[::-1])):
                parts.append(cls(order_key(lead, forward), last.astype(np.int32), weight))
        found = cls.concatenate(parts)
        found = found[order_by(found.song)]
        return found[strongest(found.lead, found.weight, MAX_CONTINUATIONS)]

    def completed(self, songs: Sequence[int], forward: bool) -> Tally:
        """For each song, the summed weight of the patterns it would complete at that end."""
        tail = songs[1 - THETA :] if forward else songs[: THETA - 1][::-1]
        keys = np.array([order_key(tail[first:], forward) for first in range(len(tail))], np.uint64)
        rows, _ = spans(self.lead.searchsorted(keys), self.lead.searchsorted(keys, "right"))
        return Tally.of(self.song[rows], self.weight[rows])


def coherence(sequences: Sequences) -> Floats:
    """For each row's song as the seed, the summed relevance of the patterns that hold it there.

    A pattern's relevance is phi * alpha ** (theta - length) / psi ** beta, where psi counts it
    with the seed replaced by any song.
    """
    total = np.zeros(len(sequences))
    for length in range(2, THETA + 1):
        starts, songs, which, phi = _stretches(sequences, length)
        example = np.empty(len(phi), int)
        example[which] = np.arange(len(which))
        songs = [column[example] for column in songs]
        weight = (phi >= MIN_SOURCES) * phi * ALPHA ** (THETA - length)
        for seed in range(length):
            _, alike = number(order_key(songs[:seed] + songs[seed + 1 :]))
            total[starts + seed] += (weight / np.bincount(alike, phi)[alike] ** BETA)[which]
    return total


def _stretches(sequences: Sequences, length: int) -> tuple[Ints, list[Ints], Ints, Ints]:
    """Each stretch's first row, songs (a column a place) and pattern; and each pattern's phi."""
    starts = sequences.stretches(length)
    songs: list[Ints] = [sequences.song[starts + n].astype(np.uint64) for n in range(length)]
    return starts, songs, *count_sources(order_key(songs), sequences.source[starts])


def order_key(songs: Sequence[_Songs], forward: bool = True) -> _Songs:
    """A 64-bit hash of songs in order, the same from numbers as from columns of them."""
    key: _Songs = songs[0] * 2 + (2 + forward)
    for song in songs[1:]:
        key = (key ^ key >> 31) * 0x9E3779B97F4A7C15 + song & 0xFFFFFFFFFFFFFFFF
    return key


def count_sources(keys: Ints, sources: Ints) -> tuple[Ints, Ints]:
    """Numbers the distinct keys, and counts the sources of each. A source's rows are adjacent."""
    order = order_by(keys)
    keys = keys[order]
    which = np.empty(len(keys), int)
    which[order] = numbers = np.cumsum(starts_run(keys)) - 1
    return which, np.bincount(numbers[starts_run(keys, sources[order])])
