"""Records between the services. They name what changed; the state itself is in Redis."""

from typing import Annotated, Self

from pydantic import Field

from segue.contracts.fields import Message

_LISTENERS_A_RECORD = 5000
MAX_DEAD_LETTER_BYTES = 4096


class HistoryChanged(Message):
    listeners: list[Annotated[int, Field(ge=0, lt=2**63)]]

    @classmethod
    def of(cls, listeners: list[int]) -> list[Self]:
        size = _LISTENERS_A_RECORD
        return [cls(listeners=listeners[at : at + size]) for at in range(0, len(listeners), size)]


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
    appended: int  # the record's timestamp, in milliseconds
    size: int
    value: str
