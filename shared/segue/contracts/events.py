"""Records between the services. They name what changed; the state itself is in Redis."""

from typing import Annotated

from pydantic import Field

from segue.contracts.fields import Message

MAX_LISTENERS_A_RECORD = 5000
MAX_DEAD_LETTER_BYTES = 4096


class HistoryChanged(Message):
    listeners: list[Annotated[int, Field(ge=0, lt=2**63)]]


class TransitionsChanged(Message):
    model: str


class VectorsRefined(Message):
    model: str


class SnapshotPublished(Message):
    model: str


class ModelSwitched(Message):
    model: str


class DeadLetter(Message):
    reason: str
    detail: str
    topic: str
    partition: int
    offset: int
    size: int
    value: str
