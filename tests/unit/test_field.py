import math

import numpy as np
import pytest

from segue.taste.field import Field, coherence
from segue.taste.neighbours import NeighbourGraph
from tests.builders import transitions_of


def field_of(starts, vectors):
    refined = transitions_of(starts, vectors)
    return Field(refined, NeighbourGraph.build(refined.start))


@pytest.mark.parametrize(
    ("vectors", "expected"),
    [([[1, 0], [3, 0]], 1), ([[2, 0], [-2, 0]], 0), ([[3, 0], [0, 4]], 5 / 7), ([[0, 0]], 0)],
)
def test_coherence_is_equation_2_5(vectors, expected):
    assert coherence(np.array(vectors)) == pytest.approx(expected)


def test_the_region_is_the_fifteen_nearest_without_the_listeners_own():
    rng = np.random.default_rng(0)
    starts, vectors, point = rng.normal(0, 30, (80, 4)), rng.normal(10, 9, (80, 4)), np.ones(4)
    own, *nearest = sorted(range(80), key=lambda i: math.dist(starts[i], point))[:16]
    field = field_of(starts, vectors)

    by_vector, by_end = (field.region(point, v, but=own) for v in ("mean_vector", "mean_end"))

    assert by_vector.vector == pytest.approx(vectors[nearest].mean(axis=0), abs=1e-3)
    assert point + by_end.vector == pytest.approx(
        (starts + vectors)[nearest].mean(axis=0), abs=1e-3
    )
    assert by_end.coherence == pytest.approx(coherence(vectors[nearest]), abs=1e-5)


def test_there_is_no_region_far_from_all_starts_or_from_one_persons_history():
    field = field_of([[0, 0], [1, 1]], [[9, 0], [9, 0]])
    assert field.region(np.zeros(2), "mean_end", but=None).transitions == 2
    assert field.region(np.zeros(2), "mean_end", but=1) is None
    assert field.region(np.full(2, 400.0), "mean_end", but=None) is None
