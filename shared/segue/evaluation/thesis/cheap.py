"""Directions that need no neighbours, which a region vector has to beat to mean anything."""

import numpy as np

from segue.arrays import Floats
from segue.evaluation.thesis.report import Cheap
from segue.taste.transitions import Transitions


def cheap_vectors(start: Floats, others: Transitions) -> dict[Cheap, Floats]:
    """A noisy start regresses to the map's centre, and everybody drifts toward new releases.

    `both` is the least-squares fit of drift + pull * start to the `others`.
    """
    if not len(others):
        return {"centre": -start, "everybody": 0 * start, "both": 0 * start}
    drift, middle = others.vector.mean(axis=0), others.start.mean(axis=0, dtype=float)
    offsets = others.start - middle
    pull = np.sum(offsets * others.vector) / max(np.sum(offsets**2), 1e-12)
    return {"centre": -start, "everybody": drift, "both": drift + pull * (start - middle)}
