"""Keeps the serving snapshot in memory."""

import asyncio
import logging
from dataclasses import replace
from typing import NamedTuple

from aiokafka import TopicPartition

from segue.catalogue.resolution import RULES_VERSION
from segue.contracts.topics import Topic
from segue.errors import Unavailable
from segue.ranking.snapshot import Snapshot
from segue.store.models import NO_MODEL, Version
from segue.store.store import Store
from segue.streams.service import Service
from segue.taste.field import Field
from segue_recommender.stages import StageCache

log = logging.getLogger("segue")

# The digests of a version's graph and of the imports.
_Sources = tuple[str | None, object]


class _Loaded(NamedTuple):
    """A snapshot, with the digests of what it was made from."""

    graph: str
    imports: object
    snapshot: Snapshot


class SnapshotCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._served = NO_MODEL
        self._loaded: dict[Version, _Loaded] = {}
        self._locks: dict[Version, asyncio.Lock] = {}

    async def serving(self) -> tuple[Version, Snapshot | None]:
        """Asks Redis each time, so that no answer depends on an announcement having arrived."""
        # Nearly always it is the same version as last time, which saves a round trip.
        guess = self._served
        version, sources = await asyncio.gather(self._store.models.serving(), self._sources(guess))
        self._served = version
        if not version.is_model:
            return version, None
        if snapshot := await self._current(version, sources if version == guess else None):
            return version, snapshot
        if version != await self._store.models.serving():
            return await self.serving()
        raise Unavailable(f"Model {version.model} has no index yet. See `segue status`.")

    async def prefetch(self) -> None:
        """Loads a model before it takes over, so that no request waits for its files."""
        versions = await self._store.models.in_use()
        for version in versions:
            await self._current(version)
        for version in self._locks.keys() - versions:
            del self._locks[version]
            self._loaded.pop(version, None)

    async def _sources(self, version: Version) -> _Sources:
        store = self._store
        return await asyncio.gather(store.snapshots.digest(version), store.imports.digest())

    async def _current(self, version: Version, sources: _Sources | None = None) -> Snapshot | None:
        store = self._store
        graph, imports = sources or await self._sources(version)
        async with self._locks.setdefault(version, asyncio.Lock()):
            loaded = self._loaded.get(version)
            if graph is None or (loaded and (loaded.graph, loaded.imports) == (graph, imports)):
                return loaded.snapshot if loaded else None
            if (field := await store.snapshots.read(version)) is None:
                return None
            if loaded and loaded.imports == imports:
                snapshot = replace(loaded.snapshot, field=field)
            else:
                snapshot = await self._load(version, field)
            self._loaded[version] = _Loaded(graph, imports, snapshot)
            return snapshot

    async def _load(self, version: Version, field: Field) -> Snapshot:
        files, imported = self._store.files, await self._store.imports.read()
        model = await asyncio.to_thread(files.model, version)
        await asyncio.to_thread(model.check)  # which also readies the ranker
        tracks = await asyncio.to_thread(files.track_graph, version, model.map)
        if version.rules == RULES_VERSION:
            self._store.spellings.remember(model.meanings)
        return await asyncio.to_thread(Snapshot.of, version.model, model, tracks, field, imported)


async def follow_announcements(service: Service, cache: SnapshotCache, stages: StageCache) -> None:
    """Every copy reads these topics, outside any group."""
    topics = [service.namespace.topic(topic) for topic in (Topic.SNAPSHOTS, Topic.MODELS)]
    async with service.consumer(auto_offset_reset="latest") as consumer:
        consumer.assign([TopicPartition(topic, 0) for topic in topics])
        while True:
            try:
                await cache.prefetch()
                await stages.prefetch()
            except Unavailable as error:
                log.warning("Cannot load the snapshot: %s", error)
            await consumer.getmany(timeout_ms=60_000)
