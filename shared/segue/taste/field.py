"""The field of transitions: where the listeners who started near a point went (section 2.3)."""

from dataclasses import dataclass

import numpy as np

from segue.arrays import Floats
from segue.contracts.requests import RegionVariant
from segue.taste.neighbours import NeighbourGraph
from segue.taste.transitions import Transitions

NEIGHBOURS = 15
MAX_DISTANCE = 150.0
MIN_COHERENCE = 0.6
# A lone vector always agrees with itself, and would give away one person's history.
MIN_TRANSITIONS = 2


@dataclass(frozen=True)
class Region:
    vector: Floats
    coherence: float
    transitions: int

    @property
    def coherent(self) -> bool:
        return self.coherence >= MIN_COHERENCE


def coherence(vectors: Floats) -> float:
    """Equation 2.5: 1 where all point one way, 0 where they cancel."""
    total = np.linalg.norm(vectors, axis=1).sum()
    return float(np.linalg.norm(vectors.sum(axis=0)) / total) if total else 0.0


def region_vector(point: Floats, nearby: Transitions, variant: RegionVariant) -> Floats:
    """The mean of the vectors, or the way from `point` to the mean of their ends."""
    if variant == "mean_vector":
        return np.asarray(nearby.vector.mean(axis=0))
    return np.asarray(nearby.end.mean(axis=0, dtype=float) - point)


@dataclass(frozen=True)
class Field:
    refined: Transitions
    starts: NeighbourGraph

    def region(self, point: Floats, variant: RegionVariant, but: int | None) -> Region | None:
        """None where too few transitions start in range. The listener `but` is left out."""
        nearby = self.refined[self.starts.nearest(point, NEIGHBOURS + 1)]
        in_range = np.linalg.norm(nearby.start - point, axis=1) <= MAX_DISTANCE
        nearby = nearby[np.flatnonzero(in_range & (nearby.listener != but))[:NEIGHBOURS]]
        if len(nearby) < MIN_TRANSITIONS:
            return None
        return Region(region_vector(point, nearby, variant), coherence(nearby.vector), len(nearby))
