"""The batch loop: read what has gathered, handle it, and only then commit."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import chain

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import KafkaError

from segue.streams import metrics
from segue.streams.service import Record, Service

# Batches grow with the backlog, up to this much of each partition, compressed.
_FETCH_BYTES = 4 << 20
_COMMIT_SECONDS = 0.1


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
    options = {
        "group_id": service.namespace.group(service.name),
        "max_partition_fetch_bytes": _FETCH_BYTES,
        "max_poll_interval_ms": 3_600_000,  # training takes as long as it takes
    }
    async with service.consumer(**options) as consumer, asyncio.TaskGroup() as tasks:
        membership = _Membership(service)
        consumer.subscribe(service.namespace.inputs(service.name), listener=membership)
        commits = _Commits(consumer)
        tasks.create_task(commits.keep_up())
        while True:
            fetched = await consumer.getmany(timeout_ms=500, max_records=max_records)
            if membership.has_gained and on_gain:
                membership.has_gained = False
                await patiently(on_gain)
            if records := list(chain.from_iterable(fetched.values())):
                with metrics.BATCH_SECONDS.time():
                    await patiently(partial(handle, records))
                metrics.RECORDS.inc(len(records))
                commits.done({partition: got[-1].offset + 1 for partition, got in fetched.items()})


class _Membership(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(self, service: Service) -> None:
        self._health = service.health
        self.has_gained = False

    def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        self._health.has_joined = False

    def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        self._health.has_joined = True
        self.has_gained = bool(assigned)


class _Commits:
    """Commits beside the loop, so that no request waits for the one before it to be committed."""

    def __init__(self, consumer: AIOKafkaConsumer) -> None:
        self._consumer = consumer
        self._done: dict[TopicPartition, int] = {}
        self._waiting = asyncio.Event()

    def done(self, offsets: dict[TopicPartition, int]) -> None:
        self._done |= offsets
        self._waiting.set()

    async def keep_up(self) -> None:
        while await self._waiting.wait():
            self._waiting.clear()
            offsets, self._done = self._done, {}
            # A lost partition's new owner reads those records again.
            offsets = {each: offsets[each] for each in self._consumer.assignment() & offsets.keys()}
            try:
                await self._consumer.commit(offsets)
            except KafkaError:
                self.done(offsets | self._done)
            await asyncio.sleep(_COMMIT_SECONDS)
