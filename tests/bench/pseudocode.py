"""The figures of `algorithms`, as a part of the benchmark."""

from threadpoolctl import threadpool_limits

from tests.bench import algorithms
from tests.bench.figures import Figure, Result

_WHAT = {"algorithm_1": "Algorithm 1, {:,} listeners", "algorithm_2": "Algorithm 2, {:,} vectors"}


async def measure(run):
    """Always at full size."""
    run.clear("planted histories and vectors")
    with threadpool_limits(1, "blas"):  # as in the services
        measured = algorithms.measure()
    rows = [
        {"what": _WHAT[algorithm].format(int(size))} | found
        for algorithm, sizes in measured.items()
        for size, found in sizes.items()
    ]
    assert all(row["agreed"] for row in rows), rows
    return Result(list(map(_figure, rows)), {"Details": rows})


def _figure(row):
    own, plain = (1 / row[name] for name in ("seconds", "pseudocode_seconds"))
    beside = "Pseudocode, extrapolated" if "extrapolated" in row else "Pseudocode"
    return Figure(row["what"], own, "runs/s", beside, plain, 20, 100, more_is_better=True)
