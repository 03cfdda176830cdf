"""Reduces the plays past the operator's horizon to weekly counts."""

import asyncio

import numpy as np

from segue.contracts.events import HistoryChanged
from segue.contracts.topics import Topic
from segue.history.calendar import week_of
from segue.history.horizon import count_before
from segue.store.histories import Revision, portions
from segue.streams.service import Service


async def apply_horizon(service: Service, weeks: int) -> None:
    """Counting back from the serving model's present. Whoever scrobbles meanwhile is read again."""
    store, version = service.store, await service.store.models.serving()
    if not version.is_model:
        return
    card = await asyncio.to_thread(store.files.card, version.model)
    music_map = await asyncio.to_thread(store.files.map, version)
    first_week = int(week_of(np.array(int(card.now.timestamp())))) - weeks
    for portion in portions(await store.histories.heads()):
        scope = portion
        while scope:
            held = await store.histories.read(scope, version.name)
            stored, tombstones = held.listens(), held.tombstones()
            meanings = await store.spellings.meanings(stored.spelling)
            listens = await asyncio.to_thread(
                count_before, first_week, stored, meanings, tombstones
            )
            revision = Revision.of(stored, listens, tombstones, meanings, music_map)
            scope = dict.fromkeys(await store.histories.write(held, revision))
        await service.publish(Topic.HISTORY_CHANGED, HistoryChanged.of(list(portion)))
