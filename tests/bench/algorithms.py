"""The thesis's two algorithms, beside their pseudocode in plain NumPy."""

import json
import math
import time
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from segue.taste.centroids import Weeks
from segue.taste.refinement import MAX_ANGLE, MAX_DISTANCE, NEIGHBOURS, aligned
from segue.taste.transitions import find_transitions
from tests import naive

DIMENSIONS = 10
_SCENES = 30
# The pseudocode's distances are computed for so many rows at a time, to bound its memory.
_ROWS = 1000


def measure() -> dict:
    """Seconds are the processor's. `ratio` is the pseudocode's time over Segue's."""
    return {
        "algorithm_1": {"8000": transitions(8000)},
        "algorithm_2": {"650": refinement(650), "50000": refinement(50_000, rounds=2)},
    }


def transitions(listeners: int) -> dict:
    histories = planted_histories(listeners)
    listener = np.arange(listeners).repeat([len(each) for each in histories])
    ones = np.ones(len(listener), int)
    weeks = Weeks(listener, ones.cumsum(), ones, np.vstack(histories), ones.astype(np.float32))

    seconds, found = _timed(lambda: find_transitions(weeks))
    plain, expected = _timed(lambda: list(map(naive.transition, histories)))
    t, start, end, ratio = map(np.array, zip(*expected, strict=True))
    agreed = (
        np.array_equal(found.began, weeks.week[listener.searchsorted(found.listener) + t])
        and np.allclose([found.start, found.end], [start, end], atol=1e-4)
        and np.allclose(found.ratio, ratio)
    )
    return _result(seconds, plain, agreed)


def refinement(size: int, rounds: int | None = None) -> dict:
    """With `rounds`, only so many of the pseudocode's rounds are run."""
    starts, vectors = planted_field(size)
    seconds, kept = _timed(lambda: aligned(starts, vectors))
    plain, removed = _timed(lambda: list(islice(plain_removals(starts, vectors), rounds)))
    dropped = np.flatnonzero(~kept).tolist()
    if rounds is None:
        # As printed, the pseudocode measures one vector at a time.
        printed, _ = _timed(lambda: list(plain_removals(starts, vectors, at_once=1)))
        more = {"removed": len(dropped), "ratio_to_one_vector_at_a_time": printed / seconds}
        return _result(seconds, plain, sorted(removed) == dropped) | more

    # A round's work goes with the square of the vectors that are left.
    work = np.arange(size, kept.sum() - 1, -1.0) ** 2
    settled = next(plain_removals(starts[kept], vectors[kept]), None) is None
    agreed = settled and set(removed) <= set(dropped)
    return _result(seconds, plain * work.sum() / work[:rounds].sum(), agreed) | {
        "removed": len(dropped),
        "extrapolated": f"The pseudocode's time is extrapolated from {rounds} of its {len(work)} "
        "rounds. Agreement means that Segue drops what those rounds drop, and that the "
        "pseudocode finds no outlier in what Segue keeps.",
    }


def plain_removals(starts, vectors, at_once=_ROWS) -> Iterator[int]:
    """Algorithm 2: each round measures every vector that is left, by whole-array operations."""
    left = np.arange(len(starts))
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    starts = starts.astype(float)
    while (angles := _angles(starts[left], directions[left], at_once)).max() > MAX_ANGLE:
        yield int(left[angles.argmax()])
        left = np.delete(left, angles.argmax())


def _angles(starts, directions, at_once):
    squares, angles = (starts**2).sum(axis=1), []
    for rows in np.array_split(np.arange(len(starts)), math.ceil(len(starts) / at_once)):
        distances = squares[rows, None] + squares - 2 * starts[rows] @ starts.T
        distances[np.arange(len(rows)), rows] = np.inf
        near = distances.argpartition(NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
        in_range = np.take_along_axis(distances, near, axis=1) <= MAX_DISTANCE**2
        apart = np.arccos((directions[rows, None] * directions[near]).sum(axis=2).clip(-1, 1))
        angles.append((apart * in_range).sum(axis=1) / in_range.sum(axis=1).clip(min=1))
    return np.concatenate(angles)


def planted_histories(listeners: int) -> list[np.ndarray]:
    """Of one to three years, each with a change of taste."""
    rng, histories = np.random.default_rng(0), []
    for weeks in rng.integers(52, 157, listeners):
        home, move = rng.normal(0, [[40], [20]], (2, DIMENSIONS))
        moved = np.arange(weeks)[:, None] > rng.uniform(0.3, 0.7) * weeks
        noise = rng.normal(0, 15, (weeks, DIMENSIONS))
        histories.append((home + moved * move + noise).astype(np.float32))
    return histories


def planted_field(size: int) -> tuple[np.ndarray, np.ndarray]:
    """Starts in scenes that each drift one way, with about the thesis's 12% of outliers."""
    rng = np.random.default_rng(0)
    centres, drifts = rng.normal(0, [[[45]], [[12]]], (2, _SCENES, DIMENSIONS))
    scene = rng.integers(_SCENES, size=size)
    starts, vectors = rng.normal(0, [[[12]], [[20]]], (2, size, DIMENSIONS))
    return (centres[scene] + starts).astype(np.float32), drifts[scene] + vectors


def _timed(work: Callable) -> tuple[float, object]:
    """The median of as many runs as begin within a second."""
    seconds = []
    while sum(seconds) < 1:
        began = time.process_time()
        result = work()
        seconds.append(time.process_time() - began)
    return float(np.median(seconds)), result


def _result(seconds: float, plain: float, agreed: bool) -> dict:
    times = {"seconds": seconds, "pseudocode_seconds": float(plain)}
    return times | {"ratio": float(plain / seconds), "agreed": bool(agreed)}


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
