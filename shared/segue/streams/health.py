"""Whether a service can work, and the endpoints that say so."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from segue.errors import SegueError, Unavailable
from segue.streams import metrics

T = TypeVar("T")
log = logging.getLogger("segue")


class Health:
    def __init__(self) -> None:
        self.has_joined = False
        self.probes: list[Callable[[], Awaitable[None]]] = []
        self._outage: str | None = None

    async def through_outages(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Tries until nothing is Unavailable. An outage is never a reason to drop a record."""
        pause = 0.1
        while True:
            try:
                result = await attempt()
            except Unavailable as outage:
                self._outage = str(outage)
                metrics.OUTAGES.inc()
                log.warning("Waiting: %s", outage)
                await asyncio.sleep(pause)
                pause = min(2 * pause, 1)
            else:
                self._outage = None
                return result

    async def problem(self) -> str | None:
        if self._outage or not self.has_joined:
            return self._outage or "Joining the consumer group."
        try:
            async with asyncio.timeout(2):
                for probe in self.probes:
                    await probe()
        except (Unavailable, TimeoutError) as error:
            return str(error) or "Kafka or Redis is slow to answer."
        return None

    @asynccontextmanager
    async def serve(self, host: str, port: int) -> AsyncIterator[None]:
        async def alive(_: web.Request) -> web.Response:
            return web.Response(text="ok\n")

        async def ready(_: web.Request) -> web.Response:
            problem = await self.problem()
            return web.Response(text=f"{problem or 'ok'}\n", status=503 if problem else 200)

        app = web.Application()
        app.router.add_get("/metrics", make_aiohttp_handler())
        app.router.add_get("/healthz", alive)
        app.router.add_get("/readyz", ready)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, host, port).start()
            except OSError as error:
                raise SegueError(
                    f"Cannot serve metrics on port {port}: {error.strerror}. "
                    "Choose another with SEGUE_METRICS_PORT."
                ) from None
            log.info("Metrics at http://%s:%d/metrics", *runner.addresses[0][:2])
            yield
        finally:
            await runner.cleanup()
