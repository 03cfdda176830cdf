"""Learns a model and decides whether it takes over, or goes back to one that was kept."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace

from segue.errors import HeldBack, TooLittleData, Unavailable, UnknownModel
from segue.store.models import version_name
from segue.store.store import Store
from segue.streams import metrics
from segue.streams.service import Service
from segue.training.gate import objection
from segue.training.learn import learn
from segue.training.model import SharedModel
from segue.training.schedule import Attempt, Totals
from segue_trainer.rollout import Stock, roll_out, serve_playlists_alone
from segue_trainer.traces import remove_traces

log = logging.getLogger("segue")

# The model that this process learned last, by the digest of its corpus.
_learned: dict[str, str] = {}


async def train(service: Service) -> None:
    """Raises TooLittleData or HeldBack, after which the old model serves on.

    Before there is any model, it is enough that playlists can be served.
    """
    store, outcome = service.store, "failed"
    totals, stock, serving = await totals_of(store), await Stock.read(store), None
    with suppress(Unavailable):  # a damaged model is what this training replaces
        if stock.serving.is_model:
            serving = await asyncio.to_thread(store.files.shared, stock.serving.model)
    try:
        number = await _learn(service, stock, serving)
        await roll_out(service, stock, version_name(number), number)
        outcome = "ok"
        await _record(service, totals, serves=True, switched=True)
    except (TooLittleData, HeldBack) as error:
        outcome = error.code
        log.warning("%s", error)
        if serving:
            # Its data about listeners must follow erasures all the same.
            await roll_out(service, stock, stock.serving.model)
        alone = not stock.serving.is_model and await serve_playlists_alone(store, stock)
        await _record(service, totals, serves=serving is not None)
        if not alone:
            raise
    except asyncio.CancelledError:  # the service is stopping, and its successor trains again
        outcome = ""
        raise
    finally:
        if outcome:
            metrics.TRAININGS.labels(outcome).inc()
            await remove_traces(service)


async def use(service: Service, name: str) -> None:
    store = service.store
    if name not in await asyncio.to_thread(store.files.names):
        raise UnknownModel(f"No model {name} is kept. `segue model list` shows those that are.")
    totals = await totals_of(store)
    await roll_out(service, await Stock.read(store), name)
    # Or the next automatic training could undo this at once.
    await _record(service, totals, serves=True, switched=True)


async def totals_of(store: Store) -> Totals:
    """A song of a playlist that was saved or withdrawn is a change, as a listen is."""
    totals, (changes, erasures) = await store.histories.totals(), await store.playlists.totals()
    totals.changes += changes
    totals.erasures += erasures
    return totals


async def _learn(service: Service, stock: Stock, serving: SharedModel | None) -> int:
    """Saves the model, and returns its number if it may take over."""
    digest = await asyncio.to_thread(stock.corpus.digest)
    # `segue train` often follows the training that an import has set off, on the very same plays.
    if serving and _learned.get(digest) == stock.serving.model:
        model = serving
    else:
        earlier = serving.map if serving else None
        model = await asyncio.to_thread(learn, stock.corpus, service.settings.dimensions, earlier)
    try:
        await asyncio.to_thread(model.check)
    except ValueError as error:
        raise HeldBack(f"The new model is broken, and was dropped: {error}.") from None

    why = objection(model.card, serving.card) if serving else None
    name = version_name(number := await service.store.next_number())
    model = replace(model, card=model.card.model_copy(update={"held_back": why}))
    await asyncio.to_thread(service.store.files.save_shared, name, model)
    _learned.clear()
    _learned[digest] = name
    if why:
        raise HeldBack(
            f"Model {name} was held back: {why}. {stock.serving.model} serves on; "
            f"`segue model use {name}` overrules that."
        )
    return number


async def _record(service: Service, totals: Totals, serves: bool, switched: bool = False) -> None:
    now, last = time.time(), await service.store.models.last_attempt()
    since = now if switched else last.serving_since if last else None
    attempt = Attempt(time=now, totals=totals, succeeded=serves, serving_since=since)
    await service.store.models.record_attempt(attempt)
