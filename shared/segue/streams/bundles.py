"""Has aiokafka hand over Kafka's record batches whole, which are called bundles here.

aiokafka spends more on wrapping each record than Segue does on storing it. It has no option for
this, so this module reaches into it, and the dependency is held to one minor version.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from aiokafka.consumer import fetcher
from aiokafka.errors import CorruptRecordException


class Record(NamedTuple):
    """aiokafka's records have these fields too."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    value: bytes | None
    headers: Sequence[tuple[str, bytes | None]]


@dataclass(frozen=True, slots=True)
class Bundle:
    topic: str
    partition: int
    offset: int  # the last that it covers
    first: int  # earlier records have been read before
    _batch: Any

    def unpack(self) -> list[Any]:
        """Once only. Each record has an `offset` and a `value`."""
        # A transaction's marker is no record, but must be committed past like one.
        records = [] if self._batch.is_control_batch else list(self._batch)
        if self._batch.base_offset < self.first:
            return [record for record in records if record.offset >= self.first]
        return records

    @property
    def appended(self) -> int:
        """The time of all its records, on a topic with `LogAppendTime`."""
        return int(self._batch.max_timestamp)

    def whole(self, record: Any) -> Record:
        about = record.offset, record.timestamp, record.value, record.headers
        return Record(self.topic, self.partition, *about)


def in_bundles(value: bytes) -> bytes:
    """A consumer with this as its `value_deserializer` gives bundles instead of records."""
    return value


class _PartitionRecords(fetcher.PartitionRecords):  # type: ignore[misc]
    next_fetch_offset: int

    def _unpack_records(self) -> Iterator[Any]:
        if self._value_deserializer is in_bundles:
            return self._bundles()
        return super()._unpack_records()  # type: ignore[no-any-return]

    def _bundles(self) -> Iterator[Bundle]:
        while self._records.has_next():
            batch, first = self._records.next_batch(), self.next_fetch_offset
            if not batch.validate_crc():
                raise CorruptRecordException(f"Invalid CRC - {self._tp}")
            self.next_fetch_offset = batch.next_offset
            yield Bundle(self._tp.topic, self._tp.partition, batch.next_offset - 1, first, batch)


fetcher.PartitionRecords = _PartitionRecords
