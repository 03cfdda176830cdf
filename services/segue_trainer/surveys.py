"""The gauges of the store and the serving model. Being read from those, they outlast restarts."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterable
from functools import lru_cache

import numpy as np

from segue.catalogue.aliases import Aliases
from segue.contracts.models import ModelCard
from segue.discovery.truth import HORIZON
from segue.errors import Unavailable
from segue.history.calendar import WEEK
from segue.history.listens import Listens
from segue.history.plays import count_plays
from segue.history.uptake import Uptake, uptake
from segue.store.models import NO_MODEL, Version
from segue.store.store import Store
from segue.streams import metrics
from segue.streams.metrics import Reading
from segue.streams.surveys import Survey
from segue_trainer.training import totals_of

# A sample is the listeners with the lowest ids, which are hashes, up to either limit.
_SAMPLE_LISTENERS, _SAMPLE_LISTENS = 1000, 2_000_000
# Redis answers nobody else while it reads their histories.
_LISTENERS_AT_ONCE = 8
_RECENT = 4 * WEEK


def surveys_of(store: Store) -> list[Survey]:
    gauges = _Gauges(store)
    costly = (gauges.model, gauges.recent_plays, gauges.shown_artists)
    return [Survey(gauges.totals), *(Survey(each, costly=True) for each in costly)]


class _Gauges:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._card = lru_cache(1)(store.files.card)
        self._aliases = lru_cache(1)(self._read_aliases)
        self._recent_source: object = None
        self._recent: list[Reading] = []

    async def totals(self) -> list[Reading]:
        models, totals = self._store.models, await totals_of(self._store)
        last, in_use = await models.last_attempt(), await models.in_use()
        readings = [
            metrics.STORED_LISTENS.reads(totals.listens),
            metrics.LISTENERS.reads(totals.users),
            metrics.UNTRAINED.reads(totals.changes - (last.totals.changes if last else 0)),
            metrics.MODEL_PENDING.reads(bool(set(in_use) - {await models.serving()})),
        ]
        if last and last.serving_since:
            readings.append(metrics.MODEL_TIME.reads(last.serving_since))
        return readings

    async def model(self) -> list[Reading]:
        if not (version := await self._store.models.serving()).is_model:
            return []
        try:
            await asyncio.to_thread(self._store.files.check, version)
            card = await self._card_of(version)
        except Unavailable:
            if version != await self._store.models.serving():  # its files went with the switch
                return await self.model()
            return [metrics.MODEL_INTACT.reads(False)]
        readings = [metrics.MODEL_INTACT.reads(True)]
        readings.append(metrics.MAPPED.reads(card.mapped_share, "trained"))
        if card.audit:
            readings.append(metrics.AUDIT.reads(card.audit.model, "model"))
            readings.append(metrics.AUDIT.reads(card.audit.trending, "trending"))
        return readings

    async def recent_plays(self) -> list[Reading]:
        """From a month before the model's present on, so the share falls as the map ages."""
        store, version = self._store, await self._store.models.serving()
        if not version.is_model:
            return []
        if (source := (version, await store.histories.totals())) != self._recent_source:
            since = (await self._card_of(version)).now.timestamp() - _RECENT
            music_map, mapped, total = await asyncio.to_thread(store.files.map, version), 0, 0
            async for _, listens in self._sample(await store.histories.heads()):
                recent = listens[listens.time >= since]
                plays = count_plays(recent, await store.spellings.meanings(recent.spelling))
                mapped += int((music_map.tracks(plays.track) >= 0).sum())
                total += len(plays)
            self._recent = [metrics.MAPPED.reads(mapped / total, "recent")] if total else []
            self._recent_source = source
        return self._recent

    async def shown_artists(self) -> list[Reading]:
        store, sums = self._store, Counter[str]()
        async for listeners, listens in self._sample(await store.feedback.shown_to()):
            aliases = await asyncio.to_thread(self._aliases, await store.models.serving())
            for listener in listeners:
                own = listens[listens.listener == listener]
                feedback = await store.feedback.read(listener, shown=True)
                meanings = await store.spellings.meanings(
                    np.append(own.spelling, feedback.spelling)
                )
                sums.update(
                    uptake(own, feedback, meanings, time.time() - HORIZON, aliases)._asdict()
                )
        return [metrics.SHOWN_ARTISTS.reads(sums[stage], stage) for stage in Uptake._fields]

    async def _sample(self, listeners: Iterable[int]) -> AsyncIterator[tuple[list[int], Listens]]:
        chosen, total = sorted(listeners)[:_SAMPLE_LISTENERS], 0
        while chosen and total < _SAMPLE_LISTENS:
            some, chosen = chosen[:_LISTENERS_AT_ONCE], chosen[_LISTENERS_AT_ONCE:]
            held = await self._store.histories.read(dict.fromkeys(some), NO_MODEL.name)
            yield some, (listens := held.listens())
            total += len(listens)

    async def _card_of(self, version: Version) -> ModelCard:
        return await asyncio.to_thread(self._card, version.model)

    def _read_aliases(self, version: Version) -> Aliases:
        return self._store.files.map(version).artist_aliases
