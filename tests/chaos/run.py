"""One run: each fault under traffic, and after each the checker."""

import asyncio
import random
import time
from contextlib import asynccontextmanager

import httpx

from segue.client import Client
from segue.contracts.topics import SERVICES
from segue.simulation.listeners import simulate
from segue.store.store import Store
from tests.chaos.faults import FAULTS
from tests.chaos.scene import Scene, until
from tests.chaos.traffic import Traffic
from tests.integration.batch import assert_state_is_that_of

_LISTENERS = 36
_AT_FIRST = 12_000


@asynccontextmanager
async def staged(segue, seed):
    """A new instance with a model, and enough unsent listens for a few hundred faults."""
    rng = random.Random(seed)
    listens = simulate(_LISTENERS, weeks=60, plays_a_week=100, seed=seed).listens.to_dicts()
    rng.shuffle(listens)
    with segue.running():
        async with (
            Client(segue.settings) as client,
            Store.open(segue.settings) as store,
            httpx.AsyncClient(base_url=segue.settings.http, timeout=20, trust_env=False) as http,
        ):
            users = sorted({each["user"] for each in listens})
            tokens = {user: await store.accounts.add(user) for user in users}
            traffic = Traffic(client, http, tokens, listens, seed)
            await traffic.scrobble(_AT_FIRST)
            await asyncio.to_thread(segue.settle)
            yield Scene(segue, traffic, client, store, rng)


async def endure(scene, name):
    """Returns what was measured. Checks at once, since a later replay or training could mend."""
    scene.notes, traffic = {}, scene.traffic
    async with traffic.flowing():
        await asyncio.sleep(scene.random.uniform(0.2, 1))
        began = time.monotonic()
        await FAULTS[name](scene)
        await traffic.scrobble(1)
        for service in SERVICES:
            await scene.ready(service)
        await scene.caught_up("centroids")
        await until(traffic.ask, "an answer")
        scene.notes["over"] = time.monotonic() - began
    await check(scene)
    return scene.notes


async def check(scene):
    await scene.run("status", "--wait")
    await assert_state_is_that_of(scene.segue, scene.traffic.ledger.values())
    assert not scene.traffic.wrongs, scene.traffic.wrongs
