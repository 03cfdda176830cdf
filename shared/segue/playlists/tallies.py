"""Sums over a few songs of many, and lists of rows laid end to end."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Floats, Ints, Table, find, order_by, ranges, run_lengths, starts_run
from segue.ranking import order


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


def spans(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """The rows of all these spans, and for each row the span that it came from."""
    sizes = stops - starts
    return ranges(starts, sizes), np.arange(len(sizes)).repeat(sizes)


def best(scores: Floats, count: int) -> Ints:
    """The places of the highest scores, highest first, and the earlier first in a tie."""
    return order.best(scores, np.ones(len(scores), bool), count)
