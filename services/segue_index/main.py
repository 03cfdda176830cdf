"""`refined-vectors` in; graphs built; `snapshots` out."""

import asyncio
import logging
from functools import partial

from segue.contracts.events import SnapshotPublished
from segue.contracts.topics import Topic
from segue.errors import Unavailable
from segue.store.files import ModelFiles
from segue.store.models import Version
from segue.streams import metrics
from segue.streams.batches import consume
from segue.streams.service import Service
from segue.streams.surveys import Survey
from segue.taste.field import Field
from segue.taste.neighbours import NeighbourGraph
from segue_index.survey import SnapshotGauges

log = logging.getLogger("segue")


async def main(service: Service) -> None:
    store = service.store
    with_track_graph: set[Version] = set()

    async def index_all() -> None:
        # Newest first: where the serving model's files are damaged, its successor is the cure.
        for version in reversed(await store.models.in_use()):
            if version not in with_track_graph:
                await asyncio.to_thread(ensure_track_graph, store.files, version)
                with_track_graph.add(version)
            await store.snapshots.publish(version, partial(build_field, version))
            await service.publish(Topic.SNAPSHOTS, [SnapshotPublished(model=version.name)])
            metrics.SNAPSHOTS.inc()

    async def build_field(version: Version) -> Field:
        # Built anew each time: hnswlib only marks deletions, and this graph is small.
        return await asyncio.to_thread(Field.of, await store.refined.read(version))

    service.health.surveys_when_active.append(Survey(SnapshotGauges(store).read, costly=True))
    await consume(service, lambda _: index_all(), on_gain=index_all)


def ensure_track_graph(files: ModelFiles, version: Version) -> None:
    music_map = files.map(version)
    try:
        files.track_graph(version, music_map)
    except Unavailable:
        log.info("Indexing the %d tracks of %s", len(music_map.titles), version.name)
        files.save_track_graph(version, NeighbourGraph.build(music_map.coordinates))
