import numpy as np
import pytest

from segue.arrays import find, number, order_by

KINDS = [np.int8, np.int32, np.int64, np.uint16, np.uint64]


def column(rng, size):
    limits = np.iinfo(kind := KINDS[rng.integers(len(KINDS))])
    values = rng.integers(limits.min, limits.max, rng.choice([1, 3, 50, size + 1]), kind, True)
    values = rng.choice(values >> rng.integers(limits.bits, dtype=kind), size)
    return np.sort(values) if rng.random() < 0.2 else values


@pytest.mark.parametrize("size", [0, 1, 600, 601, 1024, 20_000])
def test_the_fast_ways_give_what_numpy_gives(size):
    rng = np.random.default_rng(size)
    for _ in range(40):
        columns = [column(rng, size) for _ in range(rng.integers(1, 6))]
        assert order_by(*columns).tolist() == np.lexsort(columns[::-1]).tolist()

        distinct, places = np.unique(columns[0], return_inverse=True)
        assert [each.tolist() for each in number(columns[0])] == [[*distinct], [*places]]
        expected = np.where(places % 2, -1, places // 2)
        assert find(distinct[::2], columns[0]).tolist() == expected.tolist()
