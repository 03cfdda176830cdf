"""Orders to the trainer: `segue train` and `segue model use`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from segue.client import Client
from segue.contracts.replies import Trained
from segue.settings import Settings
from segue.streams.offsets import Offsets
from segue_cli.terminal import working


async def train_now(settings: Settings) -> Trained:
    """The model has seen every listen that Kafka took before this call."""
    async with _trainer(settings, "Training") as client:
        return await client.train()


async def use_model(settings: Settings, name: str) -> Trained:
    async with _trainer(settings, f"Switching to {name}") as client:
        return await client.use_model(name)


@asynccontextmanager
async def _trainer(settings: Settings, doing: str) -> AsyncIterator[Client]:
    """Fails where no trainer runs, since an order would wait an hour for it."""
    async with Offsets.open(settings) as offsets, Client(settings) as client:
        with working(doing):
            await offsets.require_running("trainer")
            yield client
