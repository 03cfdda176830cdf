"""A second thread for work that is independent. NumPy, SciPy and LightGBM let go of the GIL."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

_T = TypeVar("_T")


@contextmanager
def aside(work: Callable[[], _T]) -> Iterator[Future[_T]]:
    """Does the work while the block runs, and waits for it at the block's end."""
    with ThreadPoolExecutor(1) as thread:
        yield thread.submit(work)


def one_ahead(items: Iterator[_T]) -> Iterator[_T]:
    """Makes the next item while the caller is busy with this one. No item may be None."""
    item = next(items, None)
    while item is not None:
        with aside(lambda: next(items, None)) as following:
            yield item
        item = following.result()
