"""The one rule by which Segue and its peers are timed on a backlog.

A contender starts, joins its group and handles a few listens. Then its processes are held while
the backlog is written. The clock runs from their release until it has counted every listen.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import uuid4

import polars as pl
import psutil

from tests.bench import backlog

# Held for longer, a consumer would lose its partitions, and the clock would include its return.
_MOST_HELD_SECONDS = 4.5
_POLL_SECONDS = 0.02
_PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Contender:
    topic: str
    processes: list[psutil.Process]
    counts: Callable[[], Awaitable[list[int]]]  # the listens that each of its workers has finished


async def warm_up(settings, contender, listens):
    """Returns once every worker has had some, and all have been counted."""
    async with backlog.producer_for(settings) as producer, asyncio.timeout(120):
        before, sent = await contender.counts(), 0
        while not all(
            now > then for now, then in zip(await contender.counts(), before, strict=True)
        ):
            users = pl.Series([uuid4().hex + "-warm" for _ in range(50)])
            records = backlog.records_of(listens.head(len(users)).with_columns(user=users))
            batches = backlog.pack(producer, records, settings.partitions)
            await backlog.send(producer, contender.topic, batches)
            sent += len(records)
            await asyncio.sleep(1)
        await _until_counted(contender, sum(before) + sent)
        await asyncio.sleep(1)  # for any that a rebalance has delivered twice


async def race(settings, contender, listens):
    """The seconds that it took."""
    async with backlog.producer_for(settings) as producer:
        batches = backlog.pack(producer, backlog.records_of(listens), settings.partitions)
        goal = sum(await contender.counts()) + len(listens)
        with _held(contender.processes):
            await backlog.send(producer, contender.topic, batches)
        began = time.perf_counter()
        async with asyncio.timeout(_PATIENCE_SECONDS):
            assert await _until_counted(contender, goal) == goal, "some were counted twice"
        return time.perf_counter() - began


async def _until_counted(contender, goal):
    while (counted := sum(await contender.counts())) < goal:
        await asyncio.sleep(_POLL_SECONDS)
    return counted


@contextmanager
def _held(processes):
    began = time.monotonic()
    try:
        for process in processes:
            process.suspend()
        yield
    finally:
        for process in processes:
            process.resume()
    assert time.monotonic() - began < _MOST_HELD_SECONDS, "the backlog took too long to write"
