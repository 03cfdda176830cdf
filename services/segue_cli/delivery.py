"""Sends listens to Kafka, waits until they are stored, and keeps the counts."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Self

from segue.client import Client
from segue.contracts.topics import Topic
from segue.errors import SegueError
from segue.formats.parts import Part
from segue.history.listens import listener_id
from segue.settings import Settings
from segue.store.histories import Head
from segue.store.store import Store
from segue.streams.offsets import Offsets
from segue_cli.reports import ListensReport
from segue_cli.terminal import working

_SEND_SECONDS = 120


class Delivery:
    def __init__(self, client: Client, store: Store) -> None:
        self._client = client
        self.store = store
        self.report = ListensReport()
        self._records = 0
        self._before: dict[int, Head] = {}  # of each listener, before their first listen was sent

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings, advice: str) -> AsyncIterator[Self]:
        """The report is complete afterwards. `advice` is for a failure in mid-course."""
        async with Client(settings) as client, Store.open(settings) as store:
            delivery = cls(client, store)
            try:
                yield delivery
            except SegueError as error:
                if not (sent := delivery.report.users.total()):
                    raise
                message = f"{error} {sent:,} listens were sent before that; {advice}."
                raise type(error)(message) from None
            await delivery._settle(settings)

    async def send(self, part: Part) -> None:
        """Returns once Kafka has the listens."""
        new = (user for user in part.accepted if user not in self.report.users)
        self._before |= await self.store.histories.heads_of(map(listener_id, new))
        await self.publish(Topic.IMPORTS, part.records)
        report = self.report
        report.read += part.accepted.total()
        report.accepted += part.accepted.total()
        report.users.update(part.accepted)
        report.passed_over += part.passed_over
        report.note(part.notes)
        for rejection in part.rejected:
            report.skip(part.source, rejection)

    async def publish(self, topic: Topic, records: Sequence[tuple[str, bytes]]) -> None:
        """Records that the delivery's end waits for."""
        await self._client.send(topic, records, timeout=_SEND_SECONDS)
        self._records += len(records)

    async def _settle(self, settings: Settings) -> None:
        if not (records := self._records):
            return
        async with Offsets.open(settings) as offsets:
            with working("Storing") as progress:
                await offsets.wait_for("centroids", lambda lag: progress(max(0, 1 - lag / records)))
        after, report = await self.store.histories.heads_of(self._before), self.report
        for user, sent in report.users.items():
            old, new = (heads[listener_id(user)].listens for heads in (self._before, after))
            # The listener may have scrobbled or deleted meanwhile.
            report.duplicates += sent - min(max(new - old, 0), sent)
        report.stored = report.accepted - report.duplicates
