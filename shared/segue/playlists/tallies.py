"""Sums over a few songs of many."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Floats, Ints, Table, find, order_by, run_lengths, starts_run


@dataclass(frozen=True, eq=False)
class Tally(Table):
    """In order of `number`."""

    number: Ints
    total: Floats
    terms: Ints

    @classmethod
    def of(cls, numbers: Ints, weights: Floats) -> Self:
        rows = order_by(numbers)
        starts = np.flatnonzero(starts_run(ordered := numbers[rows].astype(np.int64)))
        totals = np.add.reduceat(weights[rows], starts)
        return cls(ordered[starts], totals, run_lengths(starts, len(numbers)))

    def at(self, numbers: Ints) -> Floats:
        """The total of each, or 0."""
        return np.asarray(np.append(self.total, 0)[find(self.number, numbers)])
