"""Histories with any number of phases (the thesis's future work, section 4.1)."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from segue.arrays import Floats, Ints, Table, runs, starts_run
from segue.taste.centroids import Weeks, centre_of_mass
from segue.taste.transitions import Transitions

MIN_PHASE_WEEKS = 8
# What a further phase must save in squared distance, in units of log(weeks) times the variance
# from week to week.
PENALTY = 2.0
# So that the sums' rounding cannot split a history that never moves.
_LEAST_VARIANCE = 1e-3


@dataclass(frozen=True, eq=False)
class Phases(Table):
    """In order of listener and time."""

    listener: Ints
    first: Ints  # its first week with a centroid
    last: Ints
    centre: Floats  # (phases, dimensions)
    spread: Floats  # the root mean square distance of its centroids from the centre


def find_phases(weeks: Weeks) -> Phases:
    """Every week with a centroid belongs to one phase."""
    weeks = weeks[weeks.placed]
    points, ones = weeks.centroid.astype(float), np.ones(len(weeks))
    begins = np.zeros(len(weeks), dtype=bool)
    for _, rows in runs(weeks.listener):
        begins[rows][partition(points[rows])] = True
    starts, ends = np.flatnonzero(begins), np.roll(begins, -1)
    centres = centre_of_mass(points, ones, starts)
    variances = centre_of_mass((points - centres[begins.cumsum() - 1]) ** 2, ones, starts)
    spreads = np.sqrt(variances.sum(axis=1))
    return Phases(weeks.listener[starts], weeks.week[starts], weeks.week[ends], centres, spreads)


def partition(centroids: Floats) -> list[int]:
    """The row at which each phase begins, by optimal partitioning on prefix sums.

    It minimises the squared distances from the phases' centres, plus a penalty for each phase.
    """
    n = len(centroids)
    if n < 2 * MIN_PHASE_WEEKS:
        return [0]
    # Steps between weeks show the noise, and are hardly touched by a few changes of phase.
    variance = (np.diff(centroids, axis=0) ** 2).sum(axis=1).mean() / 2
    penalty = PENALTY * np.log(n) * max(variance, _LEAST_VARIANCE)
    sums = np.pad((centroids - centroids[0]).cumsum(axis=0), ((1, 0), (0, 0)))

    # The best cost of the first so many weeks, and where their last phase begins. The sum of
    # squares is left out of the cost, since it is the same for every partition.
    cost, begins = np.append(0, np.full(n, np.inf)), np.zeros(n + 1, int)
    # Stops that lie closer than the shortest phase cannot follow each other, so they go together.
    for first in range(MIN_PHASE_WEEKS, n + 1, MIN_PHASE_WEEKS):
        stops = np.arange(first, min(first + MIN_PHASE_WEEKS, n + 1))
        weeks = stops[:, None] - np.arange(first)
        costs = cost[:first] - cdist(sums[stops], sums[:first], "sqeuclidean") / weeks + penalty
        costs[weeks < MIN_PHASE_WEEKS] = np.inf
        begins[stops], cost[stops] = costs.argmin(axis=1), costs.min(axis=1)

    starts = [int(begins[n])]
    while starts[-1]:
        starts.append(int(begins[starts[-1]]))
    return starts[::-1]


def phase_transitions(phases: Phases) -> Transitions:
    """From each phase to the listener's next, so a listener may have none or several."""
    later = np.flatnonzero(~starts_run(phases.listener))
    before, after = phases[later - 1], phases[later]
    spread = np.maximum(before.spread, after.spread).clip(min=np.sqrt(_LEAST_VARIANCE))
    ratio = np.linalg.norm(after.centre - before.centre, axis=1) / spread
    start, end = before.centre.astype(np.float32), after.centre.astype(np.float32)
    return Transitions(after.listener, start, end, ratio, before.last + 1, after.first)
