"""Derives all that depends on a model, checks the whole, and lets it serve."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.catalogue.meanings import Meanings
from segue.catalogue.resolution import RULES_VERSION
from segue.contracts.events import ModelSwitched, VectorsRefined
from segue.contracts.playlists import SavePlaylist
from segue.contracts.topics import Topic
from segue.errors import TooLittleData, Unavailable
from segue.history.plays import charts_of, count_plays
from segue.playlists.building import build_case_base
from segue.store.histories import Head, portions
from segue.store.models import NO_MODEL, Version
from segue.store.store import Store
from segue.streams.service import Service
from segue.taste.centroids import weekly_centroids
from segue.taste.map import MusicMap
from segue.taste.refinement import refine
from segue.taste.transitions import Transitions, find_transitions
from segue.training.corpus import Corpus
from segue.training.learn import complete

log = logging.getLogger("segue")

_INDEX_SECONDS = 600


@dataclass(frozen=True)
class Stock:
    """What is stored, with the head at which each history was read."""

    serving: Version
    corpus: Corpus
    heads: dict[int, Head]
    playlists: list[SavePlaylist]
    playlists_revision: int

    @classmethod
    async def read(cls, store: Store) -> Self:
        serving, parts, heads = await store.models.serving(), [], dict[int, Head]()
        known = Meanings.resolve({})
        for scope in portions(await store.histories.heads()):
            held = await store.histories.read(scope, serving.name)
            listens = await asyncio.to_thread(held.listens)
            meanings = await store.spellings.meanings(listens.spelling)
            parts.append(await asyncio.to_thread(count_plays, listens, meanings))
            heads |= held.heads()
            known = known.union(meanings)
        spellings = await store.spellings.all()
        corpus = await asyncio.to_thread(Corpus.joining, parts, spellings, known)
        return cls(serving, corpus, heads, *await store.playlists.all())


async def roll_out(service: Service, stock: Stock, name: str, number: int | None = None) -> None:
    """Of a model whose shareable part is saved. Whatever goes wrong, the old one serves on."""
    store, old = service.store, stock.serving
    shared = await asyncio.to_thread(store.files.shared, name)
    new = Version(
        number=number or await store.next_number(),
        model=name,
        dimensions=shared.map.dimensions,
        rules=RULES_VERSION,
        before=old.before if name == old.model else old.model,
    )
    model = await asyncio.to_thread(complete, shared, stock.corpus)
    cases = await asyncio.to_thread(build_case_base, model.map, stock.corpus, stock.playlists)
    await asyncio.to_thread(store.files.save_private, new, model, cases)
    await _backfill(store, new, stock.heads, stock.corpus, model.map)
    await _have_indexed(service, new)
    await asyncio.to_thread(store.files.check, new)

    if not await store.models.switch(old, new):
        raise Unavailable("Another trainer switched the model meanwhile. Try again.")
    log.info("%s serves", name, extra={"version": new.name, "card": model.card.model_dump()})
    await service.health.through_outages(lambda: finish_switch(service))
    await store.playlists.forget_withdrawn(stock.playlists_revision)


async def serve_playlists_alone(store: Store, stock: Stock) -> bool:
    """For an instance with too few listens for a model. False where the playlists are too few."""
    revision, cases = stock.playlists_revision, None
    if revision and revision == await store.models.playlists_alone():
        with suppress(Unavailable):
            await asyncio.to_thread(store.files.case_base, NO_MODEL)
            return True
    with suppress(TooLittleData):
        cases = await asyncio.to_thread(build_case_base, MusicMap.blank(), None, stock.playlists)
    await asyncio.to_thread(store.files.save_playlists_alone, cases)
    await store.models.serve_playlists_alone(revision if cases else 0)
    await store.playlists.forget_withdrawn(revision)
    return cases is not None


async def finish_switch(service: Service) -> None:
    """What follows a switch. A successor does it again, in case of a crash in between."""
    version = await service.store.models.serving()
    if version.is_model:
        await service.publish(Topic.MODELS, [ModelSwitched(model=version.name)])
        await service.store.models.forget_before(version)
        await asyncio.to_thread(service.store.files.forget_before, version)


async def _backfill(
    store: Store, version: Version, heads: Mapping[int, Head], corpus: Corpus, music_map: MusicMap
) -> None:
    for scope in filter(None, portions(heads)):
        rows = np.searchsorted(corpus.listener, [min(scope), max(scope) + 1])
        charts = await asyncio.to_thread(charts_of, corpus[slice(*rows)].plays)
        weeks = await asyncio.to_thread(weekly_centroids, charts, music_map)
        found = await asyncio.to_thread(find_transitions, weeks)
        await store.tastes.backfill(version, {each: heads[each] for each in scope}, weeks, found)

    async def refined() -> Transitions:
        return await asyncio.to_thread(refine, await store.tastes.transitions(version))

    await store.refined.publish(version, refined)


async def _have_indexed(service: Service, version: Version) -> None:
    await service.store.models.propose(version)
    await service.publish(Topic.REFINED_VECTORS, [VectorsRefined(model=version.name)])
    try:
        async with asyncio.timeout(_INDEX_SECONDS):
            while not await service.store.snapshots.digest(version):
                await asyncio.sleep(0.1)
    except TimeoutError:
        raise Unavailable(
            f"The index service did not index {version.name} within {_INDEX_SECONDS} s. "
            "See `segue status`."
        ) from None
