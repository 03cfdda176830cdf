import numpy as np
import pytest

from segue.taste.centroids import Weeks
from segue.taste.transitions import find_transitions
from tests import naive
from tests.builders import weeks_of


def test_algorithm_1_agrees_with_the_pseudocode():
    rng = np.random.default_rng(1)
    lengths = [51, 52, 52, 53, 54, 55, 99, 156, 157, 300]
    histories = [np.float32(rng.normal(0, 8, (n, 10)).cumsum(axis=0)) for n in lengths]
    found = find_transitions(Weeks.concatenate([weeks_of(h, i) for i, h in enumerate(histories)]))

    assert found.listener.tolist() == list(range(1, len(lengths)))
    for row, history in enumerate(histories[1:]):
        t, start, end, ratio = naive.transition(history)
        assert found.began[row] == 2800 + max(0, len(history) - 156) + t
        assert found.start[row] == pytest.approx(start, abs=1e-3)
        assert found.end[row] == pytest.approx(end, abs=1e-3)
        assert found.ratio[row] == pytest.approx(ratio)


def test_a_planted_change_is_found():
    centroids = np.random.default_rng(2).normal(0, 5, (100, 3))
    centroids[60:] += [80, 0, -40]
    found = find_transitions(weeks_of(centroids))

    assert found.began[0] <= 2860 <= found.ended[0]
    assert found.vector[0] == pytest.approx([80, 0, -40], abs=4)


def test_without_deviation_the_ratio_is_finite_and_the_earliest_split_wins():
    found = find_transitions(weeks_of([[1.1, 2.3]] * 30 + [[50.7, 9.9]] * 30))
    assert np.isfinite(found.ratio[0])
    assert (found.began[0], found.ended[0]) == (2818, 2830)


def test_a_taste_that_never_moves_has_no_transition():
    assert len(find_transitions(weeks_of([[33.3, 0.1]] * 80))) == 0


def test_weeks_without_a_centroid_are_passed_over():
    centroids = np.random.default_rng(3).normal(size=(60, 2))
    centroids[10:18] = np.nan
    assert len(find_transitions(weeks_of(centroids))) == 1
    centroids[18] = np.nan
    assert len(find_transitions(weeks_of(centroids))) == 0
