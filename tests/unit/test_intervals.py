import numpy as np
import pytest

from segue.evaluation.intervals import Estimate, estimate


def test_interval_is_that_of_the_normal_approximation_and_repeats():
    values = np.random.default_rng(1).normal(3, 2, 400)
    found = estimate(values)
    margin = 1.96 * values.std() / 20
    assert found.mean == pytest.approx(values.mean())
    assert found.mean - found.low == pytest.approx(margin, rel=0.1)
    assert found.high - found.mean == pytest.approx(margin, rel=0.1)
    assert estimate(values) == found


def test_one_value_is_its_own_interval_and_none_is_refused():
    assert estimate(np.array([0.5])) == Estimate(mean=0.5, low=0.5, high=0.5)
    with pytest.raises(ValueError, match="at least one"):
        estimate(np.empty(0))
