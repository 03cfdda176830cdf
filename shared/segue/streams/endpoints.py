"""Serves /metrics, /healthz and /readyz."""

import logging
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CollectorRegistry, Metric, ProcessCollector
from prometheus_client.aiohttp import make_aiohttp_handler
from prometheus_client.core import GaugeMetricFamily

from segue.errors import SegueError
from segue.streams import metrics
from segue.streams.health import Health

log = logging.getLogger("segue")


class _Exposition:
    """One service's part of the catalogue."""

    def __init__(self, service: str) -> None:
        metrics.start_at_zero(service)
        self._own = [metric for metric, by in metrics.CATALOGUE.items() if service in by]
        self.readings: Sequence[metrics.Reading] = []

    def collect(self) -> Iterator[Metric]:
        for metric in self._own:
            if not isinstance(metric, metrics.Gauge):
                yield from metric.collect()
            elif readings := [each for each in self.readings if each.gauge is metric]:
                family = GaugeMetricFamily(metric.name, metric.meaning, labels=metric.labels)
                for each in readings:
                    family.add_metric(each.labels, each.value)
                yield family


@asynccontextmanager
async def serve_endpoints(
    service: str, health: Health, host: str, port: int
) -> AsyncIterator[None]:
    registry = CollectorRegistry()
    registry.register(exposition := _Exposition(service))
    ProcessCollector(registry=registry)
    expose = make_aiohttp_handler(registry)

    async def scrape(request: web.Request) -> web.StreamResponse:
        exposition.readings = await health.readings()
        return await expose(request)

    async def alive(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def ready(_: web.Request) -> web.Response:
        problem = await health.problem()
        return web.Response(text=f"{problem or 'ok'}\n", status=503 if problem else 200)

    app = web.Application()
    app.router.add_get("/metrics", scrape)
    app.router.add_get("/healthz", alive)
    app.router.add_get("/readyz", ready)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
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
