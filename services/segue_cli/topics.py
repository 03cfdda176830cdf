"""`segue topics`: what to ask of whoever runs the Kafka cluster."""

from collections.abc import Iterator
from shlex import join

from pydantic import BaseModel

from segue.contracts.topic_plans import TopicPlan
from segue.contracts.topics import Topic
from segue.errors import SegueError
from segue.settings import Settings
from segue.streams.kafka import Kafka
from segue.streams.topics import plan_topics, survey
from segue_cli.terminal import notices

_CONNECTION = '--bootstrap-server "$BROKER" --command-config "$ADMIN_CONFIG"'


class WantedTopic(TopicPlan):
    exists: bool
    # The settings to change, and what no setting changes.
    changes: dict[str, str]
    notes: list[str]


class Permission(BaseModel):
    resource: str
    prefix: str
    operations: list[str]


class Wishes(BaseModel):
    topics: list[WantedTopic]
    principal: str
    permissions: list[Permission]


async def read_wishes(settings: Settings) -> Wishes:
    """An operator may have to ask before they have any access."""
    try:
        async with Kafka(settings).admin() as admin:
            plans, found = await survey(admin, settings)
    except SegueError as error:
        notices.print(f"{error}\nThis is what a cluster without any of Segue's topics needs.")
        plans, found = plan_topics(settings), {}
    prefix = f"{settings.namespace}."
    return Wishes(
        topics=[_compare(topic, plan, found.get(topic)) for topic, plan in plans.items()],
        principal=f"User:{settings.as_last_started().kafka_username or 'segue'}",
        permissions=[
            Permission(
                resource="topic", prefix=prefix, operations=["Read", "Write", "DescribeConfigs"]
            ),
            Permission(resource="group", prefix=prefix, operations=["Read"]),
        ],
    )


def as_script(wishes: Wishes) -> Iterator[str]:
    """For Kafka's own tools."""
    for topic in wishes.topics:
        yield from (f"# {note}" for note in topic.notes)
        if not topic.exists:
            sizes = f"--partitions {topic.partitions} --replication-factor {topic.replicas}"
            config = " ".join(f"--config {key}={value}" for key, value in topic.config.items())
            yield f"kafka-topics.sh {_CONNECTION} --create --topic {topic.name} {sizes} {config}"
        elif topic.changes:
            config = ",".join(f"{key}={value}" for key, value in topic.changes.items())
            yield (
                f"kafka-configs.sh {_CONNECTION} --alter --topic {topic.name} --add-config {config}"
            )
        elif not topic.notes:
            yield f"# {topic.name} is as it should be."
    yield "# Where the cluster checks permissions:"
    for each in wishes.permissions:
        words = ["--allow-principal", wishes.principal, f"--{each.resource}", each.prefix]
        operations = " ".join(f"--operation {operation}" for operation in each.operations)
        yield (
            f"kafka-acls.sh {_CONNECTION} --add {join(words)} "
            f"--resource-pattern-type prefixed {operations}"
        )


def _compare(topic: Topic, plan: TopicPlan, found: TopicPlan | None) -> WantedTopic:
    if found is None:
        return WantedTopic(**plan.model_dump(), exists=False, changes={}, notes=[])
    notes = list(filter(None, [plan.objection(topic, found)]))
    if found.replicas < plan.replicas:
        notes.append(
            f"First raise the replicas of {plan.name} from {found.replicas} to {plan.replicas}."
        )
    return WantedTopic(
        **plan.model_dump(), exists=True, changes=plan.differences(found), notes=notes
    )
