"""The field of transitions: where the listeners who started near a point went (section 2.3)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from segue.arrays import Floats, Ints, Table
from segue.contracts.requests import RegionVariant
from segue.taste.neighbours import NeighbourGraph
from segue.taste.transitions import Transitions
from segue.taste.trend import Moments, Trend

NEIGHBOURS = 15
MAX_DISTANCE = 150.0
MIN_COHERENCE = 0.6
# A lone vector always agrees with itself, and would give away one person's history.
MIN_TRANSITIONS = 2
# In the variant `fitted`, a neighbour's weight is a Gaussian of its distance with this width,
# and the trend of all transitions weighs as much as so many neighbours at the point itself.
BANDWIDTH = 40.0
TREND_WEIGHT = 1.5


@dataclass(frozen=True)
class Region:
    vector: Floats
    coherence: float
    transitions: int

    @property
    def coherent(self) -> bool:
        return self.coherence >= MIN_COHERENCE


@dataclass(frozen=True, eq=False)
class Regions(Table):
    """A row with too few `transitions` means nothing."""

    vector: Floats
    coherence: Floats
    transitions: Ints


def coherence(vectors: Floats) -> float:
    """Equation 2.5: 1 where all point one way, 0 where they cancel."""
    total = np.linalg.norm(vectors, axis=1).sum()
    return float(np.linalg.norm(vectors.sum(axis=0)) / total) if total else 0.0


def region_vector(point: Floats, nearby: Transitions, variant: RegionVariant) -> Floats:
    """The mean of the vectors, or the way from `point` to the mean of their ends."""
    if variant == "mean_vector":
        return np.asarray(nearby.vector.mean(axis=0))
    return np.asarray(nearby.end.mean(axis=0, dtype=float) - point)


def fitted_region(point: Floats, nearby: Transitions, trend: Trend) -> Region:
    """The trend at `point`, corrected by how the nearby transitions depart from it.

    Coherence is that of their vectors once the trend has carried them to `point`.
    """
    expected, departures = trend.at(point), nearby.vector - trend.at(nearby.start)
    weights = np.exp(-((nearby.start - point) ** 2).sum(axis=1) / (2 * BANDWIDTH**2))
    vector = expected + weights @ departures / (weights.sum() + TREND_WEIGHT)
    return Region(vector, coherence(expected + departures), len(nearby))


@dataclass(frozen=True)
class Field:
    refined: Transitions
    starts: NeighbourGraph

    @classmethod
    def of(cls, refined: Transitions) -> Self:
        return cls(refined, NeighbourGraph.build(refined.start))

    def region(
        self, point: Floats, variant: RegionVariant, but: int | None, neighbours: int = NEIGHBOURS
    ) -> Region | None:
        """None where too few transitions start in range. The listener `but` is left out."""
        nearby = self.nearby(point, but, neighbours)
        if len(nearby) < min(MIN_TRANSITIONS, neighbours):
            return None
        if variant == "fitted":
            return fitted_region(point, nearby, self._trend_without(but))
        return Region(region_vector(point, nearby, variant), coherence(nearby.vector), len(nearby))

    def fitted_regions(self, points: Floats, but: int | None) -> Regions:
        """`region` in the variant `fitted`, for many points at once: a few times as fast."""
        rows = np.array([self.starts.nearest(point, NEIGHBOURS + 1) for point in points])
        around = self.refined[rows]  # each column is (points, neighbours, ...)
        distances = np.linalg.norm(around.start - points[:, None], axis=2)
        counts = (distances <= MAX_DISTANCE) & (around.listener != but)
        counts &= counts.cumsum(axis=1) <= NEIGHBOURS
        if not counts.any():
            return Regions(np.zeros_like(points), np.zeros(len(points)), counts.sum(axis=1))
        trend = self._trend_without(but)
        expected, departures = trend.at(points), around.vector - trend.at(around.start)
        weights = counts * np.exp(-(distances**2) / (2 * BANDWIDTH**2))
        shares = weights / (weights.sum(axis=1, keepdims=True) + TREND_WEIGHT)
        carried = counts[..., None] * (expected[:, None] + departures)
        lengths = np.linalg.norm(carried, axis=2).sum(axis=1).clip(min=1e-12)
        return Regions(
            expected + np.einsum("pn,pnd->pd", shares, departures),
            np.linalg.norm(carried.sum(axis=1), axis=1) / lengths,
            counts.sum(axis=1),
        )

    def nearby(self, point: Floats, but: int | None, count: int) -> Transitions:
        """Up to `count` transitions of other listeners that start in range, nearest first."""
        nearby = self.refined[self.starts.nearest(point, count + 1)]
        in_range = np.linalg.norm(nearby.start - point, axis=1) <= MAX_DISTANCE
        return nearby[np.flatnonzero(in_range & (nearby.listener != but))[:count]]

    def _trend_without(self, listener: int | None) -> Trend:
        own = np.flatnonzero(self.refined.listener == listener)
        return Trend.fit(self._moments - Moments.of(self.refined[own])) if len(own) else self._trend

    @cached_property
    def _trend(self) -> Trend:
        return Trend.fit(self._moments)

    @cached_property
    def _moments(self) -> Moments:
        return Moments.of(self.refined)
