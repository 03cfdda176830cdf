"""Merges listens and tombstones into stored histories, and derives their weeks again."""

import asyncio
from collections import Counter
from collections.abc import Mapping

import numpy as np

from segue.catalogue.meanings import Meanings
from segue.history.listens import Arrivals, Listens
from segue.history.plays import weekly_charts
from segue.history.tombstones import EVERYTHING, Tombstones, surviving
from segue.store.histories import Held, Revision, Scope
from segue.store.models import NO_MODEL
from segue.store.packing import blocks_holding
from segue.store.store import Store
from segue.streams import metrics
from segue.taste.centroids import weekly_centroids
from segue.taste.map import MusicMap


def scope_of(listens: Listens, tombstones: Tombstones) -> Scope:
    """The weeks that these can change. An erasure changes all."""
    erasure = tombstones.identity == EVERYTHING
    weeks = blocks_holding(
        np.concatenate([listens.listener, tombstones.listener[~erasure]]),
        np.concatenate([listens.time, tombstones.time[~erasure]]),
    )
    return {**weeks, **dict.fromkeys(tombstones.listener[erasure].tolist())}


class Merger:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._version, self._map = NO_MODEL, MusicMap.blank()

    async def merge(self, scope: Scope, arrivals: Arrivals, tombstones: Tombstones) -> None:
        """Afterwards the listeners in `scope` are current under the model that serves."""
        await self._store.spellings.add(arrivals.spellings)
        await self._follow_model()
        pending = scope
        while pending:
            conflicts = await self._try(pending, arrivals, tombstones)
            metrics.CONFLICTS.inc(len(conflicts))
            # A switch in mid-write may be swept up before this write has landed.
            switched = await self._follow_model()
            pending = scope if switched else {each: scope[each] for each in conflicts}

    async def _try(self, scope: Scope, arrivals: Arrivals, tombstones: Tombstones) -> list[int]:
        held = await self._store.histories.read(scope, self._version.name)
        stored = await asyncio.to_thread(held.listens)
        listeners = np.array(list(scope))
        new = arrivals.listens[np.isin(arrivals.listens.listener, listeners)]
        meanings = await self._store.spellings.meanings(
            np.concatenate([stored.spelling, new.spelling]), arrivals.spellings
        )
        tombstones = tombstones[np.isin(tombstones.listener, listeners)]
        revision = await asyncio.to_thread(
            self._revise, held, stored, new, tombstones, meanings, arrivals.names
        )
        return await self._store.histories.write(held, revision)

    def _revise(
        self,
        held: Held,
        stored: Listens,
        new: Listens,
        new_tombstones: Tombstones,
        meanings: Meanings,
        names: Mapping[int, str],
    ) -> Revision:
        tombstones = Tombstones.concatenate([held.tombstones(), new_tombstones]).latest()
        listens = surviving(Listens.concatenate([stored, new]).distinct(), tombstones)
        weeks = weekly_centroids(weekly_charts(listens, meanings), self._map)
        gained = Counter(listens.counts())
        gained.subtract(stored.counts())
        return Revision(listens, tombstones, weeks, gained, names)

    async def _follow_model(self) -> bool:
        """True where another model serves now."""
        version = await self._store.models.serving()
        if version == self._version:
            return False
        self._map = await asyncio.to_thread(self._store.files.map, version)
        self._version = version
        return True
