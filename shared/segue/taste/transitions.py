"""Algorithm 1: the two phases of a history that differ most, and the vector between them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from segue.arrays import Floats, Ints, Table, runs, starts_run
from segue.taste.centroids import Weeks, mean_deviation

MIN_WEEKS = 52
MAX_WEEKS = 156
INTERVALS = 5
# Keeps the ratio finite for someone who plays one thing only, and drowns the sums' rounding.
_LEAST_DEVIATION = 1e-3
# Ratios this close are a tie.
_ROUNDING = 1e-9
# So many histories at a time stay in the processor's cache.
_BLOCK = 64


@dataclass(frozen=True, eq=False)
class Transitions(Table):
    listener: Ints
    start: Floats  # (transitions, dimensions)
    end: Floats
    ratio: Floats
    began: Ints  # the first week after the first phase
    ended: Ints  # the first week of the second

    @property
    def vector(self) -> Floats:
        return np.asarray(self.end.astype(float) - self.start)

    @property
    def length(self) -> Floats:
        return np.asarray(np.linalg.norm(self.vector, axis=1))


def find_transitions(weeks: Weeks) -> Transitions:
    """The transition of each listener who has one, in order of listener."""
    placed = np.flatnonzero(weeks.placed)
    starts = np.flatnonzero(starts_run(weeks.listener[placed]))
    stops = np.append(starts[1:], len(placed))
    lengths = (stops - starts).clip(max=MAX_WEEKS)
    firsts, lengths = (stops - lengths)[lengths >= MIN_WEEKS], lengths[lengths >= MIN_WEEKS]

    # Single precision drops the last bits, which depend on who shares a block.
    t, ratio = np.empty(len(firsts), int), np.empty(len(firsts), np.float32)
    start, end = np.empty((2, len(firsts), weeks.centroid.shape[1]), np.float32)
    # Histories of one length go through the algorithm together.
    order = lengths.argsort()
    for length, rows in runs(lengths[order]):
        for first in range(rows.start, rows.stop, _BLOCK):
            some = order[first : min(first + _BLOCK, rows.stop)]
            centroids = weeks.centroid.take(placed[firsts[some, None] + np.arange(length)], axis=0)
            t[some], start[some], end[some], ratio[some] = best_split(centroids)
    began, ended = (weeks.week[placed[firsts + t + gap]] for gap in (0, lengths // INTERVALS))
    return Transitions(weeks.listener[placed[firsts]], start, end, ratio, began, ended)[ratio > 0]


def best_split(centroids: Floats) -> tuple[Ints, Floats, Floats, Floats]:
    """Algorithm 1 on (listeners, n, dimensions) centroids, by prefix sums.

    The phases are weeks [0, t) and [t + z, n). Returns t, the two centres and their ratio.
    """
    n = centroids.shape[1]
    z = n // INTERVALS
    # With the listeners innermost, every step runs over long, unbroken rows.
    points = centroids.transpose(1, 2, 0).astype(float, order="C")
    # Measured from the first week, a taste that never moves is exactly zero throughout.
    origin = points[0].copy()
    points -= origin
    first, first_deviation = _growing_phase(points[: n - 2 * z], z)
    second, second_deviation = (each[::-1] for each in _growing_phase(points[: 2 * z - 1 : -1], z))
    deviation = np.maximum(np.maximum(first_deviation, second_deviation), _LEAST_DEVIATION)
    steps = second - first
    ratios = np.sqrt(np.square(steps, out=steps).sum(axis=1)) / deviation

    best = np.argmax(ratios >= ratios.max(axis=0) * (1 - _ROUNDING), axis=0)
    each = np.arange(len(centroids))
    start, end = origin.T + first[best, :, each], origin.T + second[best, :, each]
    return z + best, start, end, ratios[best, each]


def _growing_phase(points: Floats, least: int) -> tuple[Floats, Floats]:
    """The centre and deviation of the first `least` weeks, of one week more, and so on."""
    sums = np.empty((len(points) - least + 1, 2, *points.shape[1:]))
    sums[0] = points[:least].sum(axis=0), np.square(points[:least]).sum(axis=0)
    sums[1:, 0] = points[least:]
    np.square(points[least:], out=sums[1:, 1])
    for before, row in pairwise(sums):  # several times as fast as `cumsum`
        row += before
    sums *= 1 / np.arange(least, len(points) + 1)[:, None, None, None]
    centre, variance = sums[:, 0], sums[:, 1]
    variance -= np.square(centre)
    return centre, mean_deviation(np.sqrt(np.abs(variance, out=variance), out=variance).mT)
