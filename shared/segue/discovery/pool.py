"""The artists whom one request weighs, so that its cost does not grow with the catalogue."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Bools, Floats, Ints

# The most played are always weighed. Beyond them, those who are closest to the listener are.
HEAD = 4500
FROM_THE_TAIL = 1000


@dataclass(frozen=True, eq=False)
class Pool:
    artists: Ints
    # For the head, and then any tail: matrices by name, with a column for each artist.
    parts: list[dict[str, Floats]]

    def columns(self, name: str) -> Floats:
        return _side_by_side([part[name] for part in self.parts])

    def match(self, name: str, tastes: Floats) -> Floats:
        """The dot product of each taste with each artist's column."""
        return _side_by_side([tastes @ part[name] for part in self.parts])


@dataclass(frozen=True, eq=False)
class Pools:
    tables: Mapping[str, Floats]  # each with a row for every artist
    popularity: Floats
    head: Pool

    @classmethod
    def of(cls, tables: Mapping[str, Floats], popularity: Floats) -> Self:
        head = np.sort(np.argsort(-popularity, kind="stable")[:HEAD])
        columns = {name: np.ascontiguousarray(rows[head].T) for name, rows in tables.items()}
        return cls(tables, popularity, Pool(head, [columns]))

    def around(self, closeness: Floats, allowed: Bools) -> Pool:
        """`closeness` is 0 for most artists, among whom the more played come first."""
        if len(self.head.artists) == len(allowed):
            return self.head
        allowed = allowed.copy()
        allowed[self.head.artists] = False
        if len(tail := np.flatnonzero(allowed)) > FROM_THE_TAIL:
            scores = closeness[tail] + 1e-9 * self.popularity[tail]
            tail = np.sort(tail[np.argpartition(-scores, FROM_THE_TAIL)[:FROM_THE_TAIL]])
        columns = {name: rows.take(tail, axis=0).T for name, rows in self.tables.items()}
        return Pool(np.append(self.head.artists, tail), [*self.head.parts, columns])


def _side_by_side(parts: list[Floats]) -> Floats:
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)
