"""What all transitions have in common: their vector as a linear function of their start."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Floats
from segue.taste.map import SPREAD
from segue.taste.transitions import Transitions

# Ridge penalties. One pull along all axes takes few transitions to learn; a whole matrix, many.
_PULL_PENALTY = 0.1 * SPREAD**2
_MATRIX_PENALTY = 10 * SPREAD**2


@dataclass(frozen=True)
class Moments:
    """Sums of products of (1, start, vector), so that a listener is left out by subtraction."""

    products: Floats

    @classmethod
    def of(cls, transitions: Transitions) -> Self:
        rows = np.column_stack([np.ones(len(transitions)), transitions.start, transitions.vector])
        return cls(rows.T @ rows)

    def __sub__(self, other: Self) -> Self:
        return type(self)(self.products - other.products)


@dataclass(frozen=True)
class Trend:
    offset: Floats
    slopes: Floats  # (dimensions, dimensions)

    @classmethod
    def fit(cls, moments: Moments) -> Self:
        """Ridge regression that shrinks toward the same pull along every axis."""
        count, sums = moments.products[0, 0], moments.products[0, 1:]
        mean_start, mean_vector = np.split(sums / count, 2)
        scatter = moments.products[1:, 1:] - np.outer(sums, sums) / count
        starts, crossed = np.split(scatter[: len(mean_start)], 2, axis=1)
        identity = np.eye(len(mean_start))
        pull = np.trace(crossed) / (np.trace(starts) + _PULL_PENALTY)
        slopes = np.linalg.solve(
            starts + _MATRIX_PENALTY * identity, crossed + _MATRIX_PENALTY * pull * identity
        )
        return cls(mean_vector - mean_start @ slopes, slopes)

    def at(self, points: Floats) -> Floats:
        return np.asarray(self.offset + points @ self.slopes)
