"""Scrobbles and edits in; listeners' data and centroids stored; `history-changed` out."""

import asyncio
from functools import partial

from segue.contracts.events import HistoryChanged
from segue.contracts.topics import Topic
from segue.history.feedback import Feedback
from segue.history.playlists import PlaylistEdits
from segue.history.tombstones import Tombstones
from segue.store.histories import portions
from segue.streams import metrics
from segue.streams.batches import Inbox
from segue.streams.bundles import in_bundles
from segue.streams.freshness import caused_at, timed_batch
from segue.streams.service import Service
from segue_centroids.merging import Merger
from segue_centroids.reading import Batch, Reader


async def main(service: Service) -> None:
    merger, patiently = Merger(service.store), service.health.through_outages
    changed: set[int] = set()  # listeners who have yet to be announced
    causes: list[int] = []  # the times of the batches that changed them

    async def handle(batch: Batch) -> None:
        if batch.edits:
            feedback, spellings = await asyncio.to_thread(Feedback.of, batch.edits)
            await service.store.spellings.add(spellings)
            await service.store.feedback.merge(feedback)
            playlists = await asyncio.to_thread(PlaylistEdits.of, batch.edits)
            await service.store.playlists.merge(playlists)
        changed.update(await merger.merge(batch.arrivals, Tombstones.of(batch.edits)))
        causes.extend(filter(None, [batch.since]))
        if batch.model_switched:
            await catch_up_with_model()
        await service.set_aside(batch.rejected)
        metrics.RECORDS.inc(batch.records)
        metrics.LISTENS.inc(len(batch.arrivals.listens))
        for edit, _ in batch.edits:
            metrics.EDITS.labels(edit.type).inc()

    async def catch_up_with_model() -> None:
        """The trainer derived every history as it found it; some have changed since."""
        behind = await service.store.tastes.out_of_date(await service.store.models.serving())
        for scope in portions(behind):
            await merger.derive(scope)
            changed.update(scope)

    async def announce() -> None:
        records, cause = HistoryChanged.of(list(changed)), min(causes, default=None)
        changed.clear()
        causes.clear()
        with caused_at(cause):
            await patiently(partial(service.publish, Topic.HISTORY_CHANGED, records))

    async with Inbox.open(service, announce, value_deserializer=in_bundles) as inbox:
        reader = Reader(service, inbox)
        while True:
            batch = await reader.gather()
            with timed_batch(batch.since):
                await patiently(partial(handle, batch))
            inbox.finish()
            del batch  # or an idle service would hold its last backlog
