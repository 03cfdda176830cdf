"""Algorithm 2: keep the long transitions that agree with their neighbours."""

import math

import numpy as np
from scipy.spatial import KDTree

from segue.arrays import Bools, Floats, Ints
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
    lengths = np.linalg.norm(transitions.vector, axis=1)
    count = math.ceil(len(transitions) * LONGEST_PERCENT / 100)
    chosen = transitions[np.lexsort((transitions.listener, -lengths))[:count]]
    return chosen[np.argsort(chosen.listener)]


def aligned(starts: Floats, vectors: Floats) -> Bools:
    """Algorithm 2: drops the worst outlier until none is left, and marks the vectors that stay.

    A removal changes only the angles of those who had the outlier as a neighbour, so only they
    are measured again.
    """
    kept = np.ones(len(starts), dtype=bool)
    if not len(starts):
        return kept
    tree = KDTree(starts)
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    neighbours = np.full((len(starts), NEIGHBOURS), -1)
    angles = np.zeros(len(starts))
    affected: Ints = np.arange(len(starts))
    while True:
        neighbours[affected] = _nearest_kept(tree, affected, kept)
        angles[affected] = _mean_angles(directions, affected, neighbours[affected])
        worst = angles.argmax()
        if angles[worst] <= MAX_ANGLE:
            return kept
        kept[worst], angles[worst], neighbours[worst] = False, 0, -1
        affected = np.flatnonzero(neighbours.ravel() == worst) // NEIGHBOURS


def _nearest_kept(tree: KDTree, rows: Ints, kept: Bools, look_at: int = 2 * NEIGHBOURS) -> Ints:
    """For each row, the nearest other starts that are kept and in range, padded with -1."""
    _, near = tree.query(tree.data[rows], k=look_at, distance_upper_bound=MAX_DISTANCE)
    in_range = near < tree.n
    usable = in_range & kept.take(near, mode="clip") & (near != rows[:, None])
    first = np.argsort(~usable, axis=1, kind="stable")[:, :NEIGHBOURS]
    nearest = np.take_along_axis(np.where(usable, near, -1), first, axis=1)
    short = (nearest[:, -1] < 0) & in_range[:, -1]
    if short.any():
        nearest[short] = _nearest_kept(tree, rows[short], kept, 2 * look_at)
    return nearest


def _mean_angles(directions: Floats, rows: Ints, neighbours: Ints) -> Floats:
    """The mean angle of each row to its neighbours; zero for one that has none."""
    present = neighbours >= 0
    cosines = np.einsum("rd,rnd->rn", directions[rows], directions[neighbours])
    total = (np.arccos(cosines.clip(-1, 1)) * present).sum(axis=1)
    return np.asarray(total / present.sum(axis=1).clip(min=1))
