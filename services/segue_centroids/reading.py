"""Gathers records into a batch of listens, edits and rejections."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic import ValidationError

from segue.contracts.edits import EDIT, Edit
from segue.contracts.scrobbles import Rejection
from segue.contracts.topics import Topic
from segue.history.intake import Arrivals, Intake
from segue.store.format import require_same_store
from segue.streams.batches import Inbox
from segue.streams.bundles import Bundle, Record
from segue.streams.service import Service

# Few enough that their objects stay in the processor's cache.
_BYTES_AT_ONCE = 200_000
_LEAST_BYTES_A_RECORD = 200
# Most of the cost of storing is by the listener, so a backlog is gathered into large batches.
_LISTENS_A_BATCH = 1_000_000
_OTHERS_A_BATCH = 1000
# One fetch of well compressed records can unpack to gigabytes.
_BYTES_A_FETCH = 100 << 20


@dataclass
class Batch:
    arrivals: Arrivals = field(init=False)
    # Each with the time at which the broker appended it.
    edits: list[tuple[Edit, int]] = field(default_factory=list)
    rejected: list[tuple[Record, Rejection]] = field(default_factory=list)
    model_switched: bool = False
    records: int = 0
    # When the broker appended the oldest listen or edit, in milliseconds.
    since: int | None = None


class Reader:
    def __init__(self, service: Service, inbox: Inbox) -> None:
        self._service, self._inbox = service, inbox
        self._intake, self._sweep = Intake(), b""
        self._topics = {service.namespace.topic(topic): topic for topic in Topic}

    async def gather(self) -> Batch:
        """Waits for a record, and then takes what else the broker has, up to a limit."""
        batch, bundles = Batch(), list[Bundle]()
        while not bundles:
            bundles = await self._inbox.fetch()
        firsts = [it for it in self._inbox.firsts if self._topics[it.topic] is not Topic.MODELS]
        batch.since = min((it.appended for it in firsts), default=None)
        while bundles:
            # After the fetch: a sweep that begins later waits until these are committed.
            await self._service.health.through_outages(self._follow_sweeps)
            self._inbox.put_back(unread := self._read(bundles, batch))
            is_full = bool(unread) or len(self._intake) >= _LISTENS_A_BATCH
            is_full |= len(batch.edits) + len(batch.rejected) >= _OTHERS_A_BATCH
            bundles = await self._inbox.fetch() if self._inbox.is_behind and not is_full else []
        batch.arrivals = self._intake.arrivals()
        return batch

    async def _follow_sweeps(self) -> None:
        if (sweep := await self._service.store.spellings.last_sweep()) != self._sweep:
            # An emptied Redis has a new token too, and must not be written to in the old way.
            await require_same_store(self._service.store.database)
            self._intake.forget_spellings()
            self._sweep = sweep

    def _read(self, bundles: Sequence[Bundle], batch: Batch) -> Sequence[Bundle]:
        """Returns those for which there was no room."""
        waiting, size, done, unread = list[tuple[Bundle, list[Any]]](), 0, 0, bundles[:0]
        for place, bundle in enumerate(bundles):
            if size >= _BYTES_A_FETCH:
                unread = bundles[place:]
                break
            records, topic = bundle.unpack(), self._topics[bundle.topic]
            batch.records += len(records)
            size += _size_of(records)
            if topic is Topic.SCROBBLES:
                waiting.append((bundle, records))
            elif topic is Topic.IMPORTS:
                for record in map(bundle.whole, records):
                    rejected = self._intake.read_grouped(record.value or b"", record.timestamp)
                    batch.rejected += [(record, why) for why in rejected]
            elif topic is Topic.EDITS:
                _read_edits(list(map(bundle.whole, records)), batch)
            else:
                batch.model_switched = True
            if waiting and size - done >= _BYTES_AT_ONCE:
                self._read_scrobbles(waiting, batch)
                waiting, done = [], size
        if waiting:
            self._read_scrobbles(waiting, batch)
        return unread

    def _read_scrobbles(self, bundles: Sequence[tuple[Bundle, list[Any]]], batch: Batch) -> None:
        values = [record.value or b"" for _, records in bundles for record in records]
        appended = np.repeat([it.appended for it, _ in bundles], [len(it) for _, it in bundles])
        if rejected := self._intake.read(values, appended):
            whole = [bundle.whole(record) for bundle, records in bundles for record in records]
            batch.rejected += [(whole[place], why) for place, why in rejected]


def _read_edits(records: Sequence[Record], batch: Batch) -> None:
    for record in records:
        try:
            batch.edits.append((EDIT.validate_json(record.value or b""), record.timestamp))
        except ValidationError as error:
            batch.rejected.append((record, Rejection.of(error, record.value or b"")))


def _size_of(records: Sequence[Any]) -> int:
    """Judged by the first, since measuring each would slow the usual small ones."""
    return len(records) and len(records) * max(_LEAST_BYTES_A_RECORD, len(records[0].value or b""))
