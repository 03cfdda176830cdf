"""What the routes work with."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from fastapi import Request

from segue.client import Client
from segue.errors import DeadlineExceeded
from segue.store.store import Store
from segue.streams.health import Health
from segue.streams.offsets import Offsets
from segue_gateway.rates import RateLimiter

T = TypeVar("T")

# Below the timeouts of scrobblers, so that they hear 503 and keep their queue.
PATIENCE_SECONDS = 8


@dataclass(frozen=True)
class Backend:
    store: Store
    client: Client
    offsets: Offsets
    health: Health
    rates: RateLimiter

    async def catch_up(self) -> None:
        """Until all that Kafka has taken so far is stored."""
        async with promptly("The centroids service"):
            with self.offsets.kafka.outages():
                await self.offsets.wait_for("centroids")

    async def look_twice(self, find: Callable[[], Awaitable[T]]) -> T:
        """What is not found may have been sent a moment ago, and be on its way to the store."""
        if found := await find():
            return found
        await self.catch_up()
        return await find()


def backend_of(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


@asynccontextmanager
async def promptly(who: str) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            yield
    except TimeoutError:
        raise DeadlineExceeded(f"{who} did not answer within {PATIENCE_SECONDS} s.") from None
