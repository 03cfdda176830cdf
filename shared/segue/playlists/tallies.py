"""Sums over a few songs of many, and lists of rows laid end to end."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Floats, Ints, Table, find, starts_run
from segue.ranking import order


@dataclass(frozen=True, eq=False)
class Tally(Table):
    """In order of `number`."""

    number: Ints
    total: Floats
    terms: Ints

    @classmethod
    def of(cls, numbers: Ints, weights: Floats) -> Self:
        # One sort of numbers with their places is several times faster than a stable argsort.
        packed = np.sort(numbers.astype(np.int64) << 32 | np.arange(len(numbers)))
        ordered = packed >> 32
        starts = np.flatnonzero(starts_run(ordered))
        totals = np.add.reduceat(weights[packed & 0xFFFFFFFF], starts)
        return cls(ordered[starts], totals, np.append(starts[1:], len(numbers)) - starts)

    def at(self, numbers: Ints) -> Floats:
        """The total of each, or 0."""
        return np.asarray(np.append(self.total, 0)[find(self.number, numbers)])


def spans(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """The rows of all these spans, and for each row the span that it came from."""
    sizes = stops - starts
    which = np.arange(len(sizes)).repeat(sizes)
    return (stops - sizes.cumsum())[which] + np.arange(len(which)), which


def best(scores: Floats, count: int) -> Ints:
    """The places of the highest scores, highest first, and the earlier first in a tie."""
    return order.best(scores, np.ones(len(scores), bool), count)
