"""The floor of any answer over Kafka: a process that sends each request back."""

import asyncio
from contextlib import asynccontextmanager

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

from tests.bench.apart import apart
from tests.bench.topics import partitions, scratch_topic


@asynccontextmanager
async def echoing(settings):
    """Yields the topic to ask on."""
    async with scratch_topic(settings) as topic:
        with apart(_echo, settings.kafka, partitions(settings, topic)):
            yield topic


@asynccontextmanager
async def _echo(servers, assigned):
    # No group, no commits, no idempotence and no lingering: nothing that costs time.
    consumer = AIOKafkaConsumer(bootstrap_servers=servers, auto_offset_reset="earliest")
    async with consumer, AIOKafkaProducer(bootstrap_servers=servers, linger_ms=0) as producer:
        consumer.assign(assigned)

        async def send_back():
            async for record in consumer:
                topic = dict(record.headers)["reply_to"].decode()
                await producer.send(topic, record.value, headers=list(record.headers))

        task = asyncio.create_task(send_back())
        yield
        task.cancel()
