"""How each topic should be set up, and where one that exists falls short of that."""

from typing import Self

from pydantic import BaseModel

from segue.contracts.topics import SOURCES, Topic

USUAL_REPLICAS = 3
_HOUR, _DAY = 3_600_000, 86_400_000
_PARTITIONED = (*SOURCES, Topic.HISTORY_CHANGED, Topic.REQUESTS)
_SHORT_LIVED = (Topic.REQUESTS, Topic.REPLIES, Topic.TRAINING)
_ANY_PARTITIONS = (*_PARTITIONED, Topic.REPLIES, Topic.DEAD_LETTERS)
# Compaction would keep one record of each listener. A producer's clock could undo a deletion.
_VITAL = ("cleanup.policy", "message.timestamp.type")


class TopicPlan(BaseModel):
    name: str
    partitions: int
    replicas: int
    config: dict[str, str]

    @classmethod
    def of(cls, topic: Topic, name: str, partitions: int, replicas: int) -> Self:
        """Nothing that matters is left to the cluster's defaults."""
        retention, segment = (_HOUR, _HOUR) if topic in _SHORT_LIVED else (7 * _DAY, _DAY)
        is_replicated = replicas >= USUAL_REPLICAS
        config = {
            "cleanup.policy": "delete",
            "retention.ms": str(retention),
            "retention.bytes": "-1",
            "segment.ms": str(segment),
            "max.message.bytes": "1048588",
            "min.insync.replicas": "2" if is_replicated else "1",
        }
        if topic in SOURCES:
            config["message.timestamp.type"] = "LogAppendTime"
        if not is_replicated and topic in (*SOURCES, Topic.DEAD_LETTERS):
            # Kafka acknowledges before it writes to disk, and here no replica makes up for that.
            config["flush.messages"] = "1"
        partitions = partitions if topic in _PARTITIONED else 1
        return cls(name=name, partitions=partitions, replicas=replicas, config=config)

    def differences(self, found: Self) -> dict[str, str]:
        """The planned settings that `found` lacks."""
        return {key: value for key, value in self.config.items() if found.config[key] != value}

    def objection(self, topic: Topic, found: Self) -> str | None:
        """Why no service may start on `found`. Other differences are the operator's choice."""
        if wrong := [f"{k}={v}" for k, v in self.differences(found).items() if k in _VITAL]:
            return f"Set {' and '.join(wrong)} on the topic {self.name}."
        if found.partitions > 1 and topic not in _ANY_PARTITIONS:
            return f"The topic {self.name} must have one partition, and has {found.partitions}."
        return None
