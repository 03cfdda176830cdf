"""Merges listens and tombstones into stored histories, and derives their weeks again."""

import asyncio
from dataclasses import replace
from math import inf
from time import monotonic
from typing import NamedTuple, Self

import numpy as np

from segue.arrays import find, order_by, runs
from segue.history.horizon import without_recounts
from segue.history.intake import Arrivals
from segue.history.listens import Listens
from segue.history.tombstones import EVERYTHING, Tombstones, surviving
from segue.store.histories import Revision, Scope
from segue.store.models import NO_MODEL
from segue.store.packing import blocks_holding
from segue.store.store import Store
from segue.streams import metrics
from segue.taste.map import MusicMap

# A large batch is merged in shares that fit the processor's cache. While Redis works on one,
# the next is computed.
_LISTENS_A_SHARE = 1 << 16
_SHARES_AT_ONCE = 3
# Which model serves is asked after every write, and before one only if that is so long ago.
_LOOK_SECONDS = 0.1


def scope_of(listens: Listens, tombstones: Tombstones) -> Scope:
    """The weeks that these sorted tables can change. An erasure changes all."""
    scope: dict[int, list[int] | None] = {**blocks_holding(listens.listener, listens.time)}
    if not len(tombstones):
        return scope
    erasure = tombstones.identity == EVERYTHING
    deletions = tombstones[~erasure]
    for listener, weeks in blocks_holding(deletions.listener, deletions.time).items():
        scope[listener] = sorted({*weeks, *(scope.get(listener) or ())})
    return scope | dict.fromkeys(tombstones.listener[erasure].tolist())


class _Work(NamedTuple):
    """`scope` covers all of the arrivals and tombstones."""

    scope: Scope
    arrivals: Arrivals
    tombstones: Tombstones

    def only(self, listeners: list[int]) -> Self:
        wanted = np.array(sorted(listeners), np.int64)
        listens, stones = self.arrivals.listens, self.tombstones
        return type(self)(
            {each: self.scope[each] for each in listeners},
            replace(self.arrivals, listens=listens.where(find(wanted, listens.listener) >= 0)),
            stones.where(find(wanted, stones.listener) >= 0),
        )


class Merger:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._version, self._map = NO_MODEL, MusicMap.blank()
        self._looked = -inf

    async def merge(self, arrivals: Arrivals, tombstones: Tombstones) -> list[int]:
        """Returns the listeners concerned, who are now current under the model that serves."""
        await self._store.spellings.add(arrivals.spellings)
        # A power of two, so that a share is made of whole buckets.
        count = 1 << (len(arrivals.listens) // _LISTENS_A_SHARE).bit_length()
        shares = arrivals.listens.listener % count
        order = order_by(shares)
        rows, tombstones = dict(runs(shares[order])), tombstones.latest()
        listeners, turn = list[int](), asyncio.Semaphore(_SHARES_AT_ONCE)

        async def merge_share(share: int) -> None:
            async with turn:
                listens = arrivals.listens[order[rows.get(share, slice(0))]].distinct()
                stones = tombstones[tombstones.listener % count == share]
                scope = scope_of(listens, stones)
                await self._settle(_Work(scope, replace(arrivals, listens=listens), stones))
                listeners.extend(scope)

        # All must have ended before a failed batch is tried again.
        ends = await asyncio.gather(*map(merge_share, range(count)), return_exceptions=True)
        for failure in filter(None, ends):
            raise failure
        return listeners

    async def derive(self, scope: Scope) -> None:
        """Brings these listeners' weeks up to the model that serves."""
        await self._settle(_Work(scope, Arrivals(Listens.empty(), {}, {}), Tombstones.of([])))

    async def _settle(self, work: _Work) -> None:
        if monotonic() > self._looked + _LOOK_SECONDS:
            await self._follow_model()
        pending = work
        while pending.scope:
            version = self._version
            conflicts = await self._try(*pending)
            metrics.CONFLICTS.inc(len(conflicts))
            # A switch in mid-write may be swept up before this write has landed.
            await self._follow_model()
            if self._version != version:
                pending = work
            elif conflicts:
                pending = work.only(conflicts)
            else:
                return

    async def _try(self, scope: Scope, arrivals: Arrivals, tombstones: Tombstones) -> list[int]:
        """Returns the listeners whom somebody else wrote first."""
        music_map = self._map
        held = await self._store.histories.read(scope, self._version.name)
        stored, new = held.listens(), arrivals.listens
        tombstones = Tombstones.concatenate([held.tombstones(), tombstones]).latest()
        listens = Listens.concatenate([stored, new]).distinct() if len(stored) else new
        meanings = await self._store.spellings.meanings(listens.spelling, arrivals.spellings)
        listens = without_recounts(stored, surviving(listens, tombstones), meanings)
        revision = Revision.of(stored, listens, tombstones, meanings, music_map, arrivals.names)
        return await self._store.histories.write(held, revision)

    async def _follow_model(self) -> None:
        version, self._looked = await self._store.models.serving(), monotonic()
        if version != self._version:
            music_map = await asyncio.to_thread(self._store.files.map, version)
            self._version, self._map = version, music_map
