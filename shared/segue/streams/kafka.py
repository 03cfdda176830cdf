"""Kafka clients with the settings that Segue's guarantees rest on."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError

from segue.errors import Unavailable

# How long a killed service's partitions wait for its successor.
SESSION_SECONDS = 6
HEARTBEAT_SECONDS = 1


@contextmanager
def kafka_outages(servers: str) -> Iterator[None]:
    """Turns Kafka's errors into Unavailable."""
    try:
        yield
    except KafkaError as error:
        raise Unavailable(f"Kafka at {servers} is unavailable ({type(error).__name__}).") from error


@asynccontextmanager
async def open_producer(servers: str, **options: Any) -> AsyncIterator[AIOKafkaProducer]:
    producer = AIOKafkaProducer(bootstrap_servers=servers, enable_idempotence=True, **options)
    try:
        with kafka_outages(servers):
            await producer.start()
        yield producer
    finally:
        await _stop(producer)


@asynccontextmanager
async def open_consumer(servers: str, **options: Any) -> AsyncIterator[AIOKafkaConsumer]:
    consumer = AIOKafkaConsumer(
        bootstrap_servers=servers,
        enable_auto_commit=False,
        session_timeout_ms=SESSION_SECONDS * 1000,
        heartbeat_interval_ms=HEARTBEAT_SECONDS * 1000,
        **{"auto_offset_reset": "earliest"} | options,
    )
    try:
        with kafka_outages(servers):
            await consumer.start()
        yield consumer
    finally:
        await _stop(consumer)


@asynccontextmanager
async def open_admin(servers: str) -> AsyncIterator[AIOKafkaAdminClient]:
    admin = AIOKafkaAdminClient(bootstrap_servers=servers, request_timeout_ms=10_000)
    try:
        with kafka_outages(servers):
            await admin.start()
            yield admin
    finally:
        await admin.close()


async def _stop(client: AIOKafkaProducer | AIOKafkaConsumer) -> None:
    # Without a broker, an idempotent producer would try to flush for ever.
    with suppress(TimeoutError):
        await asyncio.wait_for(client.stop(), 3)
