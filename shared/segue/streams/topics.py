"""Creates and checks the topics of a namespace."""

import asyncio
from collections.abc import Iterable

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import TopicAlreadyExistsError, UnknownTopicOrPartitionError, for_code

from segue.contracts.topic_plans import USUAL_REPLICAS, TopicPlan
from segue.contracts.topics import Namespace, Topic
from segue.errors import SegueError, Unavailable
from segue.settings import Settings
from segue.streams.kafka import Kafka


def plan_topics(settings: Settings, brokers: int = USUAL_REPLICAS) -> dict[Topic, TopicPlan]:
    name, replicas = Namespace(settings.namespace).topic, min(USUAL_REPLICAS, brokers)
    return {
        topic: TopicPlan.of(topic, name(topic), settings.partitions, settings.replicas or replicas)
        for topic in Topic
    }


async def survey(
    admin: AIOKafkaAdminClient, settings: Settings
) -> tuple[dict[Topic, TopicPlan], dict[Topic, TopicPlan]]:
    """The topics as they should be on this cluster, and those that exist as they are."""
    plans = plan_topics(settings, len((await admin.describe_cluster())["brokers"]))
    partitions = {each["topic"]: each["partitions"] for each in await admin.describe_topics()}
    topics = {plan.name: topic for topic, plan in plans.items() if partitions.get(plan.name)}
    asked = [ConfigResource(ConfigResourceType.TOPIC, name) for name in topics]
    found = {}
    for reply in await admin.describe_configs(asked):
        for code, message, _, name, entries in reply.resources:
            if code != UnknownTopicOrPartitionError.errno:
                _raise_for(code, f"describe {name}", message)
                found[topics[name]] = TopicPlan(
                    name=name,
                    partitions=len(partitions[name]),
                    replicas=len(partitions[name][0]["replicas"]),
                    config={key: value or "" for key, value, *_ in entries},
                )
    return plans, found


async def ensure_topics(settings: Settings) -> None:
    """Safe to run from several services at once. A topic that exists is left as it is."""
    async with Kafka(settings).admin() as admin:
        # A broker hears of a new topic a moment after the controller has confirmed it.
        for _ in range(100):
            plans, found = await survey(admin, settings)
            if not (missing := [plan for topic, plan in plans.items() if topic not in found]):
                break
            await _create(admin, missing)
            await asyncio.sleep(0.1)
        else:
            raise Unavailable(f"Kafka has made {missing[0].name}, but does not show it.")
    for topic, plan in plans.items():
        if objection := plan.objection(topic, found[topic]):
            raise SegueError(f"{objection} `segue topics` shows all that differs.")


async def _create(admin: AIOKafkaAdminClient, plans: Iterable[TopicPlan]) -> None:
    new = [NewTopic(it.name, it.partitions, it.replicas, topic_configs=it.config) for it in plans]
    for name, code, message in (await admin.create_topics(new)).topic_errors:
        if code != TopicAlreadyExistsError.errno:
            _raise_for(code, f"create {name}", message)


def _raise_for(code: int, deed: str, message: str | None) -> None:
    if code:
        error = for_code(code)
        kind = Unavailable if error.retriable else SegueError
        cause = (message or error.message).rstrip(".")
        raise kind(f"Kafka did not {deed}: {cause}. `segue topics` prints what to ask for.")
