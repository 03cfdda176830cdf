"""Creates the topics of a namespace."""

import asyncio

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import TopicAlreadyExistsError, UnknownTopicOrPartitionError, for_code

from segue.contracts.topics import Namespace, Topic
from segue.errors import SegueError, Unavailable
from segue.settings import Settings
from segue.streams.kafka import Kafka

_HOUR, _DAY = 3_600_000, 86_400_000
_SOURCES = (Topic.SCROBBLES, Topic.IMPORTS, Topic.EDITS)
_PARTITIONED = (*_SOURCES, Topic.HISTORY_CHANGED, Topic.REQUESTS)
_SHORT_LIVED = (Topic.REQUESTS, Topic.REPLIES, Topic.TRAINING)
_TIMESTAMPS = "message.timestamp.type"


async def ensure_topics(settings: Settings) -> None:
    """Safe to run from several services at once. A topic that exists is left as it is."""
    namespace = Namespace(settings.namespace)
    async with Kafka(settings).admin() as admin:
        existing = await admin.list_topics()
        if missing := [topic for topic in Topic if namespace.topic(topic) not in existing]:
            replicas = min(3, len((await admin.describe_cluster())["brokers"]))
            reply = await admin.create_topics([_new(each, settings, replicas) for each in missing])
            for name, code, message in reply.topic_errors:
                if code not in (0, TopicAlreadyExistsError.errno):
                    kind = Unavailable if for_code(code).retriable else SegueError
                    raise kind(f"Kafka did not create {name}: {message or for_code(code).message}")
        await _check_timestamps(admin, [namespace.topic(topic) for topic in _SOURCES])


def _new(topic: Topic, settings: Settings, replicas: int) -> NewTopic:
    retention, segment = (_HOUR, _HOUR) if topic in _SHORT_LIVED else (7 * _DAY, _DAY)
    config = {"retention.ms": str(retention), "segment.ms": str(segment)}
    if topic in _SOURCES:
        config[_TIMESTAMPS] = "LogAppendTime"
    if replicas == 1 and topic in (*_SOURCES, Topic.DEAD_LETTERS):
        # Kafka acknowledges before it writes to disk, and here no replica makes up for that.
        config["flush.messages"] = "1"
    if replicas == 3:
        config["min.insync.replicas"] = "2"
    partitions = settings.partitions if topic in _PARTITIONED else 1
    name = Namespace(settings.namespace).topic(topic)
    return NewTopic(name, partitions, replicas, topic_configs=config)


async def _check_timestamps(admin: AIOKafkaAdminClient, names: list[str]) -> None:
    """Deletions are ordered against listens by the broker's clock, never by a producer's."""
    wanted = [ConfigResource(ConfigResourceType.TOPIC, name, {_TIMESTAMPS: None}) for name in names]
    # A broker hears of a new topic a moment after the controller has confirmed it.
    for _ in range(50):
        found = [each for reply in await admin.describe_configs(wanted) for each in reply.resources]
        if all(code != UnknownTopicOrPartitionError.errno for code, *_ in found):
            break
        await asyncio.sleep(0.2)
    for code, _, _, name, entries in found:
        if code:
            raise Unavailable(f"Kafka cannot describe {name}: {for_code(code).message}")
        if entries[0][1] != "LogAppendTime":
            raise SegueError(f"Set {_TIMESTAMPS}=LogAppendTime on the topic {name}.")
