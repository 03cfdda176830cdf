"""`segue train`."""

from segue.client import Client
from segue.contracts.replies import Trained
from segue.settings import Settings
from segue.streams.offsets import Offsets
from segue_cli.terminal import working


async def train_now(settings: Settings) -> Trained:
    """The model has seen every listen that Kafka took before this call."""
    async with Offsets.open(settings) as offsets, Client(settings) as client:
        with working("Training"):
            await offsets.require_running("trainer")
            return await client.train()
