"""`segue status`."""

import asyncio

from segue.client import Client
from segue.contracts.topics import SERVICES, Topic
from segue.settings import Settings
from segue.store.store import Store
from segue.streams.offsets import Offsets
from segue_cli.reports import Status
from segue_cli.runtime.processes import describe, wait_until_ready

# The order in which a change passes through the services.
PIPELINE = ("centroids", "transitions", "refiner", "index")


async def read_status(settings: Settings) -> Status:
    async with Store.open(settings) as store, Offsets.open(settings) as offsets:
        totals, version = await store.histories.totals(), await store.models.serving()
        return Status(
            kafka=settings.kafka,
            redis=settings.redis,
            http=settings.http,
            listens=totals.listens,
            users=totals.users,
            dead_letters=await offsets.size(Topic.DEAD_LETTERS),
            model=version.model or None,
            lag={service: await offsets.lag(service) for service in SERVICES},
            processes=await asyncio.to_thread(describe, settings),
        )


async def catch_up(settings: Settings) -> None:
    """Until all that Kafka has taken so far shows in answers, after any training that is due."""
    await asyncio.to_thread(wait_until_ready, settings)
    async with Offsets.open(settings) as offsets, Client(settings) as client:
        await offsets.wait_for("centroids")
        await offsets.require_running("trainer")
        await client.train(only_if_due=True)
        for service in (*PIPELINE, "gateway"):
            await offsets.wait_for(service)
