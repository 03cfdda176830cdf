"""Resolved spellings as a table, so that many listens can be interpreted at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from segue.arrays import Bools, Ints, Table, find, starts_run
from segue.catalogue.resolution import keys_of
from segue.catalogue.spellings import Spelling


@dataclass(frozen=True, eq=False)
class Meanings(Table):
    """For each spelling id, in order, the keys of its track, artist and song."""

    spelling: Ints
    track: Ints
    artist: Ints
    skipped: Bools
    song: Ints

    @classmethod
    def resolve(cls, spellings: Mapping[int, Spelling]) -> Self:
        ids = sorted(spellings)
        said = [spellings[each] for each in ids]
        keys = cache(keys_of)  # spellings often differ only in album or duration
        rows = np.array([keys(each.artist, each.track) for each in said], np.uint64)
        track, artist, song = rows.reshape(-1, 3).T.copy()
        skipped = np.array([bool(each.skipped) for each in said], bool)
        return cls(np.array(ids, np.uint64), track, artist, skipped, song)

    def lacking(self, ids: Ints) -> Ints:
        return ids[find(self.spelling, ids) < 0]

    def among(self, ids: Ints) -> Self:
        """The rows of those of these sorted ids that are in the table."""
        rows = find(self.spelling, ids)
        return self[rows[rows >= 0]]

    def union(self, other: Self) -> Self:
        both = self.concatenate([self, other])
        order = both.spelling.argsort(kind="stable")  # which merges the two sorted halves
        return both[order[starts_run(both.spelling[order])]]

    def of(self, ids: Ints) -> Self:
        """A row for each id. All of them must be in the table."""
        return self[find(self.spelling, ids)]
