"""Scrobbles and edits in; listeners' data and centroids stored; `history-changed` out."""

import asyncio

from segue.contracts.events import MAX_LISTENERS_A_RECORD, HistoryChanged
from segue.contracts.topics import Topic
from segue.history.feedback import Feedback
from segue.history.listens import Arrivals, Intake
from segue.history.playlists import PlaylistEdits
from segue.history.tombstones import Tombstones
from segue.store.histories import Scope, portions
from segue.streams import metrics
from segue.streams.batches import consume
from segue.streams.service import Record, Service
from segue_centroids.merging import Merger, scope_of
from segue_centroids.reading import read_batch


async def main(service: Service) -> None:
    merger = Merger(service.store)

    async def handle(records: list[Record]) -> None:
        batch = await asyncio.to_thread(read_batch, records, service.namespace)
        if batch.edits:
            feedback, spellings = await asyncio.to_thread(Feedback.of, batch.edits)
            await service.store.spellings.add(spellings)
            await service.store.feedback.merge(feedback)
            playlists = await asyncio.to_thread(PlaylistEdits.of, batch.edits)
            await service.store.playlists.merge(playlists)
        tombstones = Tombstones.of(batch.edits)
        await update(scope_of(batch.arrivals.listens, tombstones), batch.arrivals, tombstones)
        if batch.model_switched:
            await catch_up_with_model()
        await service.set_aside(batch.rejected)
        metrics.LISTENS.inc(len(batch.arrivals.listens))
        for edit, _ in batch.edits:
            metrics.EDITS.labels(edit.type).inc()

    async def catch_up_with_model() -> None:
        """The trainer derived every history as it found it; some have changed since."""
        behind = await service.store.tastes.out_of_date(await service.store.models.serving())
        for scope in portions(behind):
            await update(scope, Intake().arrivals(), Tombstones.of([]))

    async def update(scope: Scope, arrivals: Arrivals, tombstones: Tombstones) -> None:
        await merger.merge(scope, arrivals, tombstones)
        listeners, size = list(scope), MAX_LISTENERS_A_RECORD
        parts = [listeners[first : first + size] for first in range(0, len(listeners), size)]
        await service.publish(Topic.HISTORY_CHANGED, [HistoryChanged(listeners=p) for p in parts])

    await consume(service, handle)
