import numpy as np
import pytest

from segue.taste.trend import Moments, Trend
from tests.builders import transitions_of
from tests.unit.test_field import field_of


def test_the_trend_recovers_a_planted_linear_field():
    rng = np.random.default_rng(0)
    starts, slopes = rng.normal(20, 100, (5000, 3)), rng.normal(0, 0.3, (3, 3))
    vectors = [5, -9, 30] + starts @ slopes + rng.normal(0, 5, starts.shape)

    trend = Trend.fit(Moments.of(transitions_of(starts, vectors)))

    assert trend.slopes == pytest.approx(slopes, abs=0.01)
    assert trend.offset == pytest.approx([5, -9, 30], abs=0.5)


def test_neighbours_overrule_the_trend_where_they_agree():
    # The middle crowd goes against both of its sides, which no linear field can do.
    starts = np.repeat([[-200, 0], [0, 0], [200, 0]], 20, axis=0)
    starts = starts + np.random.default_rng(0).normal(0, 8, starts.shape)
    field = field_of(starts, np.repeat([[0, 50], [0, -50], [0, 50]], 20, axis=0))

    region = field.region(np.zeros(2), "fitted", but=None)

    assert region.vector == pytest.approx([0, -45], abs=3)
    assert region.coherent


def test_the_listeners_own_transition_has_no_part_in_the_fit():
    starts, vectors = np.random.default_rng(0).normal(0, 40, (2, 30, 4))
    without = field_of(starts[:-1], vectors[:-1]).region(starts[-1], "fitted", but=None)

    left_out = field_of(starts, vectors).region(starts[-1], "fitted", but=29)

    assert left_out.vector == pytest.approx(without.vector)
    assert left_out.coherence == pytest.approx(without.coherence)


def test_two_transitions_from_one_point_give_their_mean_and_one_gives_nothing():
    field = field_of([[5, 5], [5, 5]], [[9, 0], [-9, 2]])
    region = field.region(np.zeros(2), "fitted", but=None)
    assert region.vector == pytest.approx([0, 1])
    assert not region.coherent
    assert field.region(np.zeros(2), "fitted", but=0) is None
