"""Trains when asked on the training topic. Automatic training asks there too."""

import asyncio
import logging
import time
from contextlib import suppress

from segue.catalogue.resolution import RULES_VERSION
from segue.client import Client
from segue.contracts.replies import Trained
from segue.contracts.requests import ORDER, Order, UseModel
from segue.errors import HeldBack, SegueError, TooLittleData, Unavailable
from segue.store.store import Store
from segue.streams.batches import consume
from segue.streams.offsets import Offsets
from segue.streams.replies import Responder
from segue.streams.service import Service
from segue.training.schedule import Totals, has_settled, is_due
from segue_trainer.rollout import finish_switch
from segue_trainer.surveys import surveys_of
from segue_trainer.training import totals_of, train, use

log = logging.getLogger("segue")

_LOOK_SECONDS = 3
_RETRY_SECONDS = 60


async def main(service: Service) -> None:
    store = service.store

    async def answer(request: Order) -> Trained:
        if isinstance(request, UseModel):
            await use(service, request.model)
        elif not request.only_if_due:
            # Without a model that it can read, the centroids service waits for this training.
            if not await is_damaged(store):
                async with Offsets.open(service.settings) as offsets:
                    await offsets.wait_for("centroids")
            await train(service)
        elif service.settings.auto_train and await is_needed(store, await totals_of(store)):
            with suppress(TooLittleData, HeldBack):
                await train(service)
        version = await store.models.serving()
        if not version.is_model:
            return Trained(model=None, card=None)
        card = await asyncio.to_thread(store.files.card, version.model)
        return Trained(model=version.model, card=card)

    service.health.surveys_when_active += surveys_of(store)
    async with asyncio.TaskGroup() as tasks:
        if service.settings.auto_train:
            tasks.create_task(ask_when_due(service))
        handle = Responder(service, ORDER, answer).handle
        await consume(service, handle, on_gain=lambda: finish_switch(service), max_records=1)


async def is_needed(store: Store, totals: Totals) -> bool:
    if is_due(await store.models.last_attempt(), totals, time.time()):
        return True
    version = await store.models.serving()
    return version.is_model and (version.rules != RULES_VERSION or await is_damaged(store))


async def is_damaged(store: Store) -> bool:
    """Whether there is a serving model, and its files cannot be read."""
    version = await store.models.serving()
    try:
        if version.is_model:
            await asyncio.to_thread(store.files.check, version)
    except Unavailable as error:
        log.warning("%s", error)
        return True
    return False


async def ask_when_due(service: Service) -> None:
    """Going through the topic leaves training to the one copy that owns it."""
    store, before = service.store, Totals()
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        totals = await service.health.through_outages(lambda: totals_of(store))
        try:
            settled = has_settled(await store.models.last_attempt(), before, totals)
            # Steady traffic must not keep a damaged model waiting.
            if await (is_needed(store, totals) if settled else is_damaged(store)):
                async with Client(service.settings) as client:
                    await client.train(only_if_due=True)
        except SegueError as error:
            log.warning("Automatic training failed: %s", error)
            await asyncio.sleep(_RETRY_SECONDS)
        before = totals
