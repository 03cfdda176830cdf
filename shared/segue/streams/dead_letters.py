"""Reads the dead letters that Kafka still has."""

from collections.abc import AsyncIterator
from contextlib import suppress

from pydantic import ValidationError

from segue.contracts.events import DeadLetter
from segue.contracts.topics import Topic
from segue.errors import Unavailable
from segue.streams.offsets import Offsets

_PATIENCE_MS = 30_000


async def read_letters(offsets: Offsets) -> AsyncIterator[DeadLetter]:
    """Oldest first, and once each: a record that is read again is set aside again."""
    seen = set[int]()
    async with offsets.kafka.consumer() as consumer:
        for partition, end in (await offsets.ends(Topic.DEAD_LETTERS)).items():
            consumer.assign([partition])
            while await consumer.position(partition) < end:
                if not (fetched := await consumer.getmany(timeout_ms=_PATIENCE_MS)):
                    raise Unavailable(f"Kafka does not deliver {partition.topic}.")
                for record in fetched[partition]:
                    if (mark := hash(record.value)) not in seen:
                        seen.add(mark)
                        with suppress(ValidationError):  # not written by Segue
                            yield DeadLetter.model_validate_json(record.value or b"")
