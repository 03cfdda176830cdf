"""The topics and consumer groups of one namespace."""

from collections.abc import Container
from dataclasses import dataclass
from enum import StrEnum

from segue.errors import Unavailable


class Topic(StrEnum):
    SCROBBLES = "scrobbles"
    IMPORTS = "imports"
    EDITS = "edits"
    REQUESTS = "requests"
    TRAINING = "training"
    REPLIES = "replies"
    DEAD_LETTERS = "dead-letters"
    HISTORY_CHANGED = "history-changed"
    TRANSITIONS_CHANGED = "transitions-changed"
    REFINED_VECTORS = "refined-vectors"
    SNAPSHOTS = "snapshots"
    MODELS = "models"


# What listeners' data is made from.
SOURCES = (Topic.SCROBBLES, Topic.IMPORTS, Topic.EDITS)
# What each service's group consumes, in the order in which a change passes through them.
INPUTS = {
    "trainer": (Topic.TRAINING,),
    "centroids": (*SOURCES, Topic.MODELS),
    "transitions": (Topic.HISTORY_CHANGED,),
    "refiner": (Topic.TRANSITIONS_CHANGED,),
    "index": (Topic.REFINED_VECTORS,),
    "recommender": (Topic.REQUESTS,),
    "gateway": (Topic.EDITS,),
}
SERVICES = tuple(INPUTS)


@dataclass(frozen=True)
class Namespace:
    name: str

    def topic(self, topic: Topic) -> str:
        return f"{self.name}.{topic}"

    def group(self, service: str) -> str:
        return f"{self.name}.{service}"

    def inputs(self, service: str) -> list[str]:
        return [self.topic(topic) for topic in INPUTS[service]]

    def check_exists(self, topics: Container[str]) -> None:
        """For callers: writing to a missing topic could create it with the wrong settings."""
        if not all(self.topic(topic) in topics for topic in Topic):
            raise Unavailable(
                f"Kafka has no topics of the namespace {self.name!r}. Start Segue's services, "
                "which create them, or check SEGUE_NAMESPACE."
            )
