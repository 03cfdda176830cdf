"""The batch loop: read what has gathered, handle it, and only then commit."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import chain
from math import inf
from time import monotonic
from typing import Any, Self

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import KafkaError

from segue.streams import metrics
from segue.streams.bundles import Bundle
from segue.streams.freshness import oldest_cause, timed_batch
from segue.streams.memory import release_memory
from segue.streams.service import Record, Service
from segue.streams.stopping import PARTING_SECONDS

# Batches grow with the backlog, up to this much of each partition, compressed.
_FETCH_BYTES = 4 << 20
_COMMIT_SECONDS = 0.1
_IDLE_SECONDS = 5


async def consume(
    service: Service,
    handle: Callable[[list[Record]], Awaitable[None]],
    *,
    on_gain: Callable[[], Awaitable[None]] | None = None,
    max_records: int | None = None,
) -> None:
    """Feeds the service's topics to `handle`, which must bear seeing a record again.

    `on_gain` runs before the first batch after this copy gains a partition.
    """
    patiently = service.health.through_outages
    follows_listens = service.name in metrics.CATALOGUE[metrics.FRESHNESS]
    async with Inbox.open(service) as inbox:
        while True:
            records = await inbox.fetch(max_records)
            if inbox.membership.has_gained and on_gain:
                inbox.membership.has_gained = False
                await patiently(on_gain)
            if records:
                with timed_batch(oldest_cause(records) if follows_listens else None):
                    await patiently(partial(handle, records))
                metrics.RECORDS.inc(len(records))
                inbox.finish()


class Inbox:
    """A service's topics. Whatever is fetched and not finished is read again after a crash."""

    def __init__(self, service: Service, consumer: AIOKafkaConsumer, commits: "_Commits") -> None:
        self.membership = _Membership(service, self._start_afresh)
        self.firsts: list[Any] = []  # of each partition, in the last fetch
        self._consumer = consumer
        self._commits = commits
        self._fetched: dict[TopicPartition, int] = {}
        self._finished = inf  # the time of the last work whose memory has not been released

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        service: Service,
        before_commit: Callable[[], Awaitable[None]] | None = None,
        **options: Any,
    ) -> AsyncIterator[Self]:
        """`before_commit` completes what was finished so far, without holding up the next batch."""
        options |= {
            "group_id": service.namespace.group(service.name),
            "max_partition_fetch_bytes": _FETCH_BYTES,
            "max_poll_interval_ms": 3_600_000,  # training takes as long as it takes
        }
        async with service.consumer(**options) as consumer, asyncio.TaskGroup() as tasks:
            inbox = cls(service, consumer, commits := _Commits(consumer))
            consumer.subscribe(service.namespace.inputs(service.name), listener=inbox.membership)
            tasks.create_task(commits.keep_up(before_commit))
            try:
                yield inbox
            finally:
                with suppress(TimeoutError):
                    await asyncio.wait_for(commits.caught_up.wait(), PARTING_SECONDS)

    async def fetch(self, max_records: int | None = None) -> list[Any]:
        """Waits half a second at most."""
        fetched = await self._consumer.getmany(timeout_ms=500, max_records=max_records)
        self._fetched |= {partition: got[-1].offset + 1 for partition, got in fetched.items()}
        self.firsts = [got[0] for got in fetched.values()]
        if not fetched and monotonic() > self._finished + _IDLE_SECONDS:
            self._finished = inf
            release_memory()
        return list(chain.from_iterable(fetched.values()))

    def put_back(self, bundles: Sequence[Bundle]) -> None:
        """The end of the last fetch, which is then fetched again."""
        firsts = {TopicPartition(it.topic, it.partition): it.first for it in reversed(bundles)}
        self._fetched |= firsts
        for partition in self._consumer.assignment() & firsts.keys():
            self._consumer.seek(partition, firsts[partition])

    @property
    def is_behind(self) -> bool:
        """Whether the broker is known to hold more of a partition that has unfinished records."""
        own = self._consumer.assignment() & self._fetched.keys()
        return any((self._consumer.highwater(each) or 0) > self._fetched[each] for each in own)

    def finish(self) -> None:
        """Has all that was fetched committed."""
        self._commits.done(self._fetched)
        self._fetched, self._finished = {}, monotonic()

    def _start_afresh(self) -> None:
        """Reading goes on from the group's offsets, which may be past these by now."""
        self._fetched.clear()
        self._commits.forget()


class _Membership(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(self, service: Service, on_assigned: Callable[[], None]) -> None:
        self._health, self._on_assigned = service.health, on_assigned
        self.has_gained = False

    def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        self._health.revoked()

    def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        self._health.assigned(assigned)
        self.has_gained = bool(assigned)
        self._on_assigned()


class _Commits:
    """Commits beside the loop, so that no request waits for the one before it to be committed."""

    def __init__(self, consumer: AIOKafkaConsumer) -> None:
        self._consumer = consumer
        self._done: dict[TopicPartition, int] = {}
        self._in_hand: dict[TopicPartition, int] = {}
        self._waiting, self.caught_up = asyncio.Event(), asyncio.Event()
        self.caught_up.set()

    def done(self, offsets: dict[TopicPartition, int]) -> None:
        self._done |= offsets
        self._waiting.set()
        self.caught_up.clear()

    def forget(self) -> None:
        self._done, self._in_hand = {}, {}

    async def keep_up(self, before: Callable[[], Awaitable[None]] | None) -> None:
        while await self._waiting.wait():
            self._waiting.clear()
            self._in_hand, self._done = self._done, {}
            if before:
                await before()
            # A lost partition's new owner reads those records again.
            own = self._consumer.assignment() & self._in_hand.keys()
            try:
                if own:
                    await self._consumer.commit({each: self._in_hand[each] for each in own})
            except KafkaError:
                self.done(self._in_hand | self._done)
            if not self._waiting.is_set():
                self.caught_up.set()
            await asyncio.sleep(_COMMIT_SECONDS)
