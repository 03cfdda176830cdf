"""A mean with its 95% bootstrap interval."""

import numpy as np
from pydantic import BaseModel

from segue.arrays import Bools, Floats, Ints

RESAMPLES = 1000


class Estimate(BaseModel):
    mean: float
    low: float
    high: float


def estimate(values: Floats) -> Estimate:
    """Of one value a listener, at least one. The same values give the same interval."""
    if not len(values):
        raise ValueError("A mean takes at least one value.")
    rng = np.random.default_rng(0)
    # In batches: all resamples at once would take gigabytes for 200,000 listeners.
    batches = np.array_split(np.arange(RESAMPLES), min(RESAMPLES, 1 + len(values) // 1000))
    means = np.concatenate(
        [rng.choice(values, (len(batch), len(values))).mean(axis=1) for batch in batches]
    )
    low, high = np.percentile(means, [2.5, 97.5])
    return Estimate(mean=float(values.mean()), low=float(low), high=float(high))


def mean_by(groups: Ints, values: Floats | Bools) -> Floats:
    """One value a listener or source, so that the busy ones count no more than the others."""
    _, which = np.unique(groups, return_inverse=True)
    return np.asarray(np.bincount(which, values) / np.bincount(which))
