import numpy as np
import pytest

from segue.taste.refinement import aligned, longest, refine
from tests import naive
from tests.bench.algorithms import plain_removals
from tests.builders import transitions_of


def crowd(seed):
    rng = np.random.default_rng(seed)
    return transitions_of(rng.normal(0, 45, (200, 3)), rng.normal(5, 30, (200, 3)))


@pytest.mark.parametrize("seed", range(4))
def test_algorithm_2_agrees_with_the_pseudocode(seed):
    found = crowd(seed)
    expected = naive.refine(dict(enumerate(zip(found.start, found.end, strict=True))))

    assert set(refine(found).listener.tolist()) == expected
    assert 0 < len(expected) < len(longest(found))


def test_the_order_of_arrival_does_not_matter():
    found = crowd(9)
    shuffled = found[np.random.default_rng(0).permutation(len(found))]
    assert refine(shuffled).listener.tolist() == refine(found).listener.tolist()


def test_only_the_outlier_goes_and_a_loner_stays():
    starts = np.array([[0, 0], [1, 0], [2, 0], [3, 0], [500, 500.0]])
    vectors = np.array([[1, 0], [1, 0.1], [-1, 0], [1, -0.1], [-1, 0]])
    assert aligned(starts, vectors).tolist() == [True, True, False, True, True]


def test_nothing_refines_to_nothing():
    assert len(refine(crowd(0)[:0])) == 0


def test_a_vector_that_loses_all_its_nearest_is_measured_against_those_beyond():
    # Most of these go, so that the first look at the neighbours does not reach far enough.
    rng = np.random.default_rng(0)
    starts, vectors = rng.normal(0, 20, (300, 2)), rng.normal(0, 1, (300, 40))
    kept = aligned(starts, vectors)
    assert sorted(plain_removals(starts, vectors)) == np.flatnonzero(~kept).tolist()
    assert kept.mean() < 0.7
