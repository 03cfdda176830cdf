"""Keeps the serving snapshot in memory."""

import asyncio
import logging
from dataclasses import replace

from aiokafka import TopicPartition

from segue.catalogue.resolution import RULES_VERSION
from segue.contracts.topics import Topic
from segue.errors import Unavailable
from segue.ranking.snapshot import Snapshot
from segue.store.models import Version
from segue.store.store import Store
from segue.streams.service import Service
from segue.taste.atlas import Atlas

log = logging.getLogger("segue")


class SnapshotCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._loaded: dict[Version, tuple[str, Snapshot]] = {}
        self._locks: dict[Version, asyncio.Lock] = {}

    async def serving(self) -> tuple[Version, Snapshot | None]:
        """Asks Redis each time, so that no answer depends on an announcement having arrived."""
        version = await self._store.models.serving()
        if not version.is_model:
            return version, None
        if snapshot := await self._current(version):
            return version, snapshot
        if version != await self._store.models.serving():
            return await self.serving()
        raise Unavailable(f"Model {version.name} has no index yet. See `segue status`.")

    async def prefetch(self) -> None:
        """Loads a model before it takes over, so that no request waits for its files."""
        versions = await self._store.models.in_use()
        for version in versions:
            await self._current(version)
        for version in self._locks.keys() - versions:
            del self._locks[version]
            self._loaded.pop(version, None)

    async def _current(self, version: Version) -> Snapshot | None:
        digest = await self._store.snapshots.digest(version)
        async with self._locks.setdefault(version, asyncio.Lock()):
            loaded, snapshot = self._loaded.get(version, (None, None))
            if digest is None or digest == loaded:
                return snapshot
            if (field := await self._store.snapshots.read(version)) is None:
                return None
            if snapshot is None:
                files = self._store.files
                model = await asyncio.to_thread(files.model, version)
                tracks = await asyncio.to_thread(files.track_graph, version, model.map)
                snapshot = Snapshot(version.name, Atlas(model.map, tracks), model.expertise, field)
                if version.rules == RULES_VERSION:
                    self._store.spellings.remember(model.meanings)
            self._loaded[version] = digest, replace(snapshot, field=field)
            return self._loaded[version][1]


async def follow_announcements(service: Service, cache: SnapshotCache) -> None:
    """Every copy reads these topics, outside any group."""
    topics = [service.namespace.topic(topic) for topic in (Topic.SNAPSHOTS, Topic.MODELS)]
    async with service.consumer(auto_offset_reset="latest") as consumer:
        consumer.assign([TopicPartition(topic, 0) for topic in topics])
        while True:
            try:
                await cache.prefetch()
            except Unavailable as error:
                log.warning("Cannot load the snapshot: %s", error)
            await consumer.getmany(timeout_ms=60_000)
