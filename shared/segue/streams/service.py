"""What every service has: its connections, its health, and a clean start and stop."""

import asyncio
import gc
import logging
import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import uvloop
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from pydantic_core import to_json

from segue.contracts.events import MAX_DEAD_LETTER_BYTES, DeadLetter
from segue.contracts.fields import Message
from segue.contracts.scrobbles import Rejection
from segue.contracts.topics import Namespace, Topic
from segue.errors import Unavailable
from segue.settings import Settings
from segue.store.format import require_same_store
from segue.store.store import Store
from segue.streams import freshness, metrics
from segue.streams.bundles import Record as Record
from segue.streams.endpoints import serve_endpoints
from segue.streams.health import Health
from segue.streams.kafka import Kafka
from segue.streams.lag import read_lag
from segue.streams.logs import start_logging
from segue.streams.stopping import until_told_to_stop
from segue.streams.surveys import Survey
from segue.streams.topics import ensure_topics

log = logging.getLogger("segue")

# On a shared machine, these give way to the services that somebody is waiting for.
_PATIENT = ("transitions", "refiner", "index", "trainer")
_WATCH_SECONDS = 5


@dataclass(frozen=True)
class Service:
    name: str
    settings: Settings
    kafka: Kafka
    namespace: Namespace
    store: Store
    producer: AIOKafkaProducer
    health: Health

    @asynccontextmanager
    async def consumer(self, **options: Any) -> AsyncIterator[AIOKafkaConsumer]:
        async with AsyncExitStack() as stack:
            yield await self.health.through_outages(
                lambda: stack.enter_async_context(self.kafka.consumer(**options))
            )

    async def publish(self, topic: Topic, messages: Iterable[Message]) -> None:
        """Returns once Kafka has acknowledged them all. Raises Unavailable."""
        send = partial(self.producer.send, self.namespace.topic(topic), headers=freshness.headers())
        with self.kafka.outages():
            sent = [await send(to_json(message)) for message in messages]
            await asyncio.gather(*sent)

    async def set_aside(self, rejected: Sequence[tuple[Record, Rejection]]) -> None:
        letters = (
            DeadLetter(
                reason=rejection.reason,
                detail=rejection.detail,
                topic=record.topic,
                partition=record.partition,
                offset=record.offset,
                appended=record.timestamp,
                size=len(rejection.value),
                value=rejection.value[:MAX_DEAD_LETTER_BYTES].decode(errors="replace"),
            )
            for record, rejection in rejected
        )
        await self.publish(Topic.DEAD_LETTERS, letters)
        for _, rejection in rejected:
            metrics.DEAD_LETTERS.labels(rejection.reason).inc()
        for record, rejection in rejected[:1]:
            where = {"topic": record.topic, "partition": record.partition, "offset": record.offset}
            fields = {"count": len(rejected), "reason": rejection.reason, **where}
            log.warning("Set aside as dead letters", extra=fields)

    async def ping_kafka(self) -> None:
        if not await asyncio.shield(self.producer.client.force_metadata_update()):
            raise Unavailable(f"Kafka at {self.kafka.servers} is unavailable.")


def run(name: str, main: Callable[[Service], Awaitable[None]], settings: Settings) -> None:
    """Waits for Kafka and Redis, then runs `main` until SIGTERM or SIGINT. Never returns."""
    start_logging(name)
    # A batch makes many objects and no cycles: collecting during one only costs time.
    gc.freeze()
    gc.set_threshold(100_000)
    # NumPy gives up the interpreter at every call. Beside a thread that loads a model, getting it
    # back would otherwise take 5 ms each time.
    sys.setswitchinterval(0.0002)
    if name in _PATIENT:
        os.nice(5)
    uvloop.run(until_told_to_stop(_run(name, main, settings)))


async def _run(name: str, main: Callable[[Service], Awaitable[None]], settings: Settings) -> None:
    log.info("Starting", extra={"namespace": settings.namespace, "pid": os.getpid()})
    kafka, health = Kafka(settings), Health()
    async with AsyncExitStack() as stack:
        enter, patiently = stack.enter_async_context, health.through_outages
        await enter(serve_endpoints(name, health, settings.metrics_host, settings.metrics_port))
        store = await patiently(lambda: enter(Store.open(settings)))
        await patiently(lambda: ensure_topics(settings))
        producer = await patiently(lambda: enter(kafka.producer()))
        namespace = Namespace(settings.namespace)
        service = Service(name, settings, kafka, namespace, store, producer, health)
        health.probes |= {"redis": store.database.ping, "kafka": service.ping_kafka}
        if name in metrics.LAG_OBSERVERS:
            health.surveys.append(Survey(partial(read_lag, settings)))
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(_watch_store(store))
            await main(service)


async def _watch_store(store: Store) -> None:
    while True:
        await asyncio.sleep(_WATCH_SECONDS)
        with suppress(Unavailable):
            await require_same_store(store.database)
