"""Hands the age of a change from stage to stage, in a header of the records between them."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from segue.streams import metrics
from segue.streams.bundles import Record

# When Kafka took the oldest listen or edit that led to a record, in Unix milliseconds.
_HEADER = "caused_at"
_cause: ContextVar[int | None] = ContextVar(_HEADER, default=None)


def oldest_cause(records: Iterable[Record]) -> int | None:
    """None where no listen or edit led to them, but a change of model, say."""
    values = (dict(record.headers or ()).get(_HEADER) or b"" for record in records)
    return min(
        (int(value) for value in values if len(value) < 16 and value.isdigit()), default=None
    )


def headers() -> list[tuple[str, bytes]]:
    """For a record that is published now."""
    return [] if (cause := _cause.get()) is None else [(_HEADER, b"%d" % cause)]


@contextmanager
def caused_at(cause: int | None) -> Iterator[None]:
    """What is published within the block carries this time."""
    token = _cause.set(cause)
    try:
        yield
    finally:
        _cause.reset(token)


@contextmanager
def timed_batch(cause: int | None) -> Iterator[None]:
    """Measures how long the block takes, and how old its cause is by then."""
    with caused_at(cause), metrics.BATCH_SECONDS.time():
        yield
    if cause is not None:
        metrics.FRESHNESS.observe(max(0, time.time() - cause / 1000))
