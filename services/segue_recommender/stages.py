"""Keeps in memory what playlists are drawn from."""

import asyncio

from segue.playlists.stage import Stage
from segue.store.models import NO_MODEL, Version
from segue.store.store import Store


class StageCache:
    """Apart from the snapshots, so that no recommendation waits for a case base."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._loaded: dict[Version, tuple[object, Stage]] = {}  # each with what it was made from
        self._locks: dict[Version, asyncio.Lock] = {}

    async def of(self, version: Version) -> Stage | None:
        """None where there is neither a model nor a case base of playlists alone."""
        store = self._store
        revision = None if version.is_model else await store.models.playlists_alone()
        if not (version.is_model or revision):
            return None
        source = revision, await store.imports.digest()
        async with self._locks.setdefault(version, asyncio.Lock()):
            loaded = self._loaded.get(version)
            if not loaded or loaded[0] != source:
                base = await asyncio.to_thread(store.files.case_base, version)
                imported = await store.imports.read()
                stage = await asyncio.to_thread(Stage.of, version.model or None, base, imported)
                loaded = self._loaded[version] = source, stage
            return loaded[1]

    async def prefetch(self) -> None:
        versions = await self._store.models.in_use() or [NO_MODEL]
        for version in versions:
            await self.of(version)
        for version in self._locks.keys() - versions:
            del self._locks[version]
            self._loaded.pop(version, None)
