"""Algorithm 1: the two phases of a history that differ most, and the vector between them."""

from dataclasses import dataclass

import numpy as np

from segue.arrays import Floats, Ints, Table, starts_run
from segue.taste.centroids import Weeks, mean_deviation

MIN_WEEKS = 52
MAX_WEEKS = 156
INTERVALS = 5
# Keeps the ratio finite for someone who plays one thing only, and drowns the sums' rounding.
_LEAST_DEVIATION = 1e-3
# Ratios this close are a tie.
_ROUNDING = 1e-9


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


def find_transitions(weeks: Weeks) -> Transitions:
    """The transition of each listener who has one, in order of listener."""
    weeks = weeks[weeks.placed]
    starts = np.flatnonzero(starts_run(weeks.listener))
    counts = np.diff(starts, append=len(weeks))
    stops, lengths = starts + counts, counts.clip(max=MAX_WEEKS)

    # Histories of one length go through the algorithm together. The shortest length is always
    # among them, so that the result has its columns even where nobody qualifies.
    parts = []
    for length in np.union1d(lengths[lengths >= MIN_WEEKS], [MIN_WEEKS]).tolist():
        first = stops[lengths == length] - length
        t, start, end, ratio = best_split(weeks.centroid[first[:, None] + np.arange(length)])
        began, ended = weeks.week[first + t], weeks.week[first + t + length // INTERVALS]
        parts.append(Transitions(weeks.listener[first], start, end, ratio, began, ended))
    found = Transitions.concatenate(parts)
    found = found[found.ratio > 0]
    return found[np.argsort(found.listener)]


def best_split(centroids: Floats) -> tuple[Ints, Floats, Floats, Floats]:
    """Algorithm 1 on (listeners, n, dimensions) centroids, by prefix sums.

    The phases are weeks [0, t) and [t + z, n). Returns t, the two centres and their ratio.
    """
    n = centroids.shape[1]
    z = n // INTERVALS
    t = np.arange(z, n - 2 * z + 1)

    # Measured from the first week, a taste that never moves is exactly zero throughout.
    origin = centroids[:, 0].astype(float)
    points = centroids - origin[:, None]
    sums, squares = points.cumsum(axis=1), (points**2).cumsum(axis=1)
    first, first_deviation = _phase(sums[:, t - 1], squares[:, t - 1], t)
    second, second_deviation = _phase(
        sums[:, -1:] - sums[:, t + z - 1], squares[:, -1:] - squares[:, t + z - 1], n - t - z
    )
    deviation = np.maximum(first_deviation, second_deviation).clip(min=_LEAST_DEVIATION)
    ratios = np.linalg.norm(second - first, axis=2) / deviation

    earliest = np.argmax(ratios >= ratios.max(axis=1, keepdims=True) * (1 - _ROUNDING), axis=1)
    best = np.arange(len(centroids)), earliest
    start, end = (np.asarray(origin + centre[best], np.float32) for centre in (first, second))
    return t[earliest], start, end, ratios[best]


def _phase(sums: Floats, squares: Floats, weeks: Ints) -> tuple[Floats, Floats]:
    """The centre and deviation of phases, from their sums and sums of squares."""
    centre = sums / weeks[:, None]
    variance = squares / weeks[:, None] - centre**2
    return centre, mean_deviation(np.sqrt(variance.clip(min=0)))
