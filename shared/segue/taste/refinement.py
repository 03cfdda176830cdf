"""Algorithm 2: keep the long transitions that agree with their neighbours."""

import math
from heapq import heapify, heappop, heappush

import numpy as np
from scipy.spatial import KDTree

from segue.arrays import Bools, Floats, unit
from segue.taste.transitions import Transitions

LONGEST_PERCENT = 30
NEIGHBOURS = 5
MAX_DISTANCE = 60.0
MAX_ANGLE = math.pi / 2


def refine(transitions: Transitions) -> Transitions:
    """The refined set, in order of listener. It does not depend on the order of the input."""
    strong = longest(transitions)
    return strong[aligned(strong.start, strong.vector)]


def longest(transitions: Transitions) -> Transitions:
    count = math.ceil(len(transitions) * LONGEST_PERCENT / 100)
    chosen = transitions[np.lexsort((transitions.listener, -transitions.length))[:count]]
    return chosen[np.argsort(chosen.listener)]


def aligned(starts: Floats, vectors: Floats) -> Bools:
    """Algorithm 2: drops the worst outlier until none is left, and marks the vectors that stay.

    A removal changes only the angles of those who had the outlier as a neighbour, so only they
    are measured again, and the outliers wait in a heap.
    """
    if not len(starts):
        return np.ones(0, dtype=bool)
    field = _Neighbourhoods(starts, vectors)
    outliers = [(-angle, row) for row, angle in enumerate(field.angles) if angle > MAX_ANGLE]
    heapify(outliers)
    while outliers:
        angle, worst = heappop(outliers)
        if field.kept[worst] and field.angles[worst] == -angle:  # or the entry is out of date
            for row in field.remove(worst):
                if field.angles[row] > MAX_ANGLE:
                    heappush(outliers, (-field.angles[row], row))
    return np.array(field.kept)


class _Neighbourhoods:
    """Each vector's mean angle to its nearest kept neighbours in range; zero where it has none.

    The state is in plain lists, since a removal touches only a handful of numbers.
    """

    def __init__(self, starts: Floats, vectors: Floats) -> None:
        self._tree = KDTree(starts, leafsize=48, balanced_tree=False)
        self._directions = unit(vectors)
        self._near, self._apart = self._look(slice(None), 2 * NEIGHBOURS)
        # For each vector, those who have or had it as a neighbour.
        self._watchers: list[set[int]] = [set() for _ in range(len(starts))]
        self.kept = [True] * len(starts)
        self.angles = list(map(self._measure, range(len(starts))))

    def remove(self, outlier: int) -> list[int]:
        """Returns the rows whose angles have changed."""
        self.kept[outlier] = False
        affected = [row for row in self._watchers[outlier] if self.kept[row]]
        for row in affected:
            self.angles[row] = self._measure(row)
        return affected

    def _measure(self, row: int) -> float:
        total, count, kept = 0.0, 0, self.kept
        for other, angle in zip(self._near[row], self._apart[row], strict=False):
            if other < 0:
                return total / max(count, 1)
            if kept[other] and other != row:
                self._watchers[other].add(row)
                total += angle
                count += 1
                if count == NEIGHBOURS:
                    return total / count
        further = self._look(slice(row, row + 1), 2 * len(self._near[row]))
        (self._near[row],), (self._apart[row],) = further
        return self._measure(row)

    def _look(self, rows: slice, count: int) -> tuple[list[list[int]], list[list[float]]]:
        """For each row, the nearest starts in range, padded with -1, and the angle to each."""
        _, near = self._tree.query(self._tree.data[rows], count, distance_upper_bound=MAX_DISTANCE)
        near[near == self._tree.n] = -1
        cosines = np.einsum("rd,rnd->rn", self._directions[rows], self._directions.take(near, 0))
        return near.tolist(), np.arccos(cosines.clip(-1, 1)).tolist()
