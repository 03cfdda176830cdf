"""How far the services have read."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Self

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import CoordinatorNotAvailableError

from segue.contracts.topics import INPUTS, Namespace, Topic
from segue.errors import Unavailable
from segue.settings import Settings
from segue.streams.kafka import Kafka

STALLED_SECONDS = 120
_RESTART_SECONDS = 20


class Offsets:
    def __init__(
        self,
        namespace: Namespace,
        kafka: Kafka,
        admin: AIOKafkaAdminClient,
        consumer: AIOKafkaConsumer,
    ) -> None:
        self.kafka = kafka
        self.namespace = namespace
        self._admin = admin
        self._consumer = consumer

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator[Self]:
        namespace, kafka = Namespace(settings.namespace), Kafka(settings)
        # It pauses for that long whenever it first meets a topic.
        async with kafka.admin() as admin, kafka.consumer(retry_backoff_ms=10) as consumer:
            namespace.check_exists(await admin.list_topics())
            yield cls(namespace, kafka, admin, consumer)

    async def ends(self, *topics: Topic) -> dict[TopicPartition, int]:
        described = await self._admin.describe_topics(list(map(self.namespace.topic, topics)))
        partitions = [
            TopicPartition(topic["topic"], partition["partition"])
            for topic in described
            for partition in topic["partitions"]
        ]
        return dict(await self._consumer.end_offsets(partitions))

    async def firsts(self, partitions: Iterable[TopicPartition]) -> dict[TopicPartition, int]:
        return dict(await self._consumer.beginning_offsets(list(partitions)))

    async def firsts_since(
        self, time: datetime, partitions: Iterable[TopicPartition]
    ) -> dict[TopicPartition, int]:
        """Of the partitions that have a record from then or later."""
        asked = dict.fromkeys(partitions, int(time.timestamp() * 1000))
        found = await self._consumer.offsets_for_times(asked)
        return {each: first.offset for each, first in found.items() if first}

    async def cluster(self) -> str:
        return str((await self._admin.describe_cluster())["cluster_id"])

    async def size(self, topic: Topic) -> int:
        """How many records the topic holds."""
        ends = await self.ends(topic)
        return sum(ends.values()) - sum((await self.firsts(ends)).values())

    async def lag(self, service: str, ends: Mapping[TopicPartition, int] | None = None) -> int:
        """How many records before `ends` (default: all so far) the service has yet to finish."""
        ends = ends or await self.ends(*INPUTS[service])
        done = await self.finished(service, list(ends))
        return sum(max(0, end - done[partition]) for partition, end in ends.items())

    async def finished(
        self, service: str, partitions: list[TopicPartition]
    ) -> dict[TopicPartition, int]:
        """How far the service is known to have come."""
        try:
            return await self.positions(service, partitions)
        except CoordinatorNotAvailableError:  # a new cluster has none until a group asks for one
            return await self.firsts(partitions)

    async def positions(
        self, service: str, partitions: list[TopicPartition]
    ) -> dict[TopicPartition, int]:
        """Where the service's group would go on reading."""
        firsts = await self.firsts(partitions)
        group = self.namespace.group(service)
        committed = await self._admin.list_consumer_group_offsets(group, partitions=partitions)
        return {each: max(first, committed[each].offset) for each, first in firsts.items()}

    async def is_running(self, service: str) -> bool:
        (reply,) = await self._admin.describe_consumer_groups([self.namespace.group(service)])
        return bool(reply.to_object()["groups"][0]["members"])

    async def require_running(self, service: str) -> None:
        """So that nobody waits an hour for a service that is not there."""
        for _ in range(_RESTART_SECONDS):
            if await self.is_running(service):
                return
            await asyncio.sleep(1)
        raise Unavailable(f"The {service} service is not running. See `segue status`.")

    async def wait_for(self, service: str, report: Callable[[int], None] = lambda _: None) -> None:
        """Until the service has finished all that it has been sent so far. Reports the lag."""
        ends = await self.ends(*INPUTS[service])
        clock = asyncio.get_running_loop().time
        least, moved, pause = None, clock(), 0.002
        while lag := await self.lag(service, ends):
            report(lag)
            if lag != least:
                least, moved = lag, clock()
            elif clock() - moved > STALLED_SECONDS:
                raise Unavailable(
                    f"The {service} service has made no progress for {STALLED_SECONDS} s. Its "
                    f"{lag:,} waiting records are safe in Kafka. See `segue status`."
                )
            await asyncio.sleep(pause := min(1.5 * pause, 0.1))
