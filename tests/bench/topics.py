"""Makes topics, and reads offsets, with plain Kafka clients."""

from contextlib import asynccontextmanager
from uuid import uuid4

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import NewTopic

from segue.streams.kafka import Kafka


@asynccontextmanager
async def scratch_topic(settings):
    """With as many partitions as Segue's own."""
    name = f"bench-{uuid4().hex}"
    async with Kafka(settings).admin() as admin:
        await admin.create_topics([NewTopic(name, settings.partitions, 1)])
        yield name
        await admin.delete_topics([name])


def partitions(settings, topic):
    return [TopicPartition(topic, number) for number in range(settings.partitions)]


async def ends(settings, topic):
    """The number of records that each partition has taken."""
    async with AIOKafkaConsumer(bootstrap_servers=settings.kafka) as consumer:
        found = await consumer.end_offsets(wanted := partitions(settings, topic))
        return [found[each] for each in wanted]
