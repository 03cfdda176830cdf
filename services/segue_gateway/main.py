"""HTTP in; scrobbles, edits and requests out. Erasures in; tokens revoked."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress

import uvicorn
from fastapi import FastAPI
from pydantic import ValidationError

from segue.client import Client
from segue.contracts.edits import EDIT, EraseListener
from segue.errors import SegueError
from segue.privacy.erasure import close_account
from segue.settings import Settings
from segue.streams.batches import consume
from segue.streams.offsets import Offsets
from segue.streams.service import Record, Service
from segue_gateway.app import build_app
from segue_gateway.backend import Backend
from segue_gateway.rates import RateLimiter

log = logging.getLogger("segue")


async def main(service: Service) -> None:
    settings, store = service.settings, service.store

    async def follow_erasures(records: list[Record]) -> None:
        for record in records:
            with suppress(ValidationError):  # the centroids service sets those aside
                if isinstance(edit := EDIT.validate_json(record.value or b""), EraseListener):
                    # The broker's time is cut to the millisecond.
                    await close_account(store, edit.user, at=(record.timestamp + 1) / 1000)

    async with AsyncExitStack() as stack:
        enter, patiently = stack.enter_async_context, service.health.through_outages
        client = await patiently(lambda: enter(Client(settings)))
        offsets = await patiently(lambda: enter(Offsets.open(settings)))
        backend = Backend(store, client, offsets, service.health, RateLimiter(settings.rate_limit))
        await enter(_serving(build_app(backend, settings.public_url), settings))
        await consume(service, follow_erasures)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The service has its own way to stop."""
        yield


@asynccontextmanager
async def _serving(app: FastAPI, settings: Settings) -> AsyncIterator[None]:
    host, port = settings.http_host, settings.http_port or Settings.USUAL_HTTP_PORT
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listening = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SegueError(
            f"Cannot serve HTTP on {host}, port {port}: {os.strerror(error.errno or 0)}. "
            "See SEGUE_HTTP_HOST and SEGUE_HTTP_PORT."
        ) from None
    # No access log: paths name listeners, and queries may hold tokens.
    config = uvicorn.Config(
        app,
        access_log=False,
        log_config=None,
        lifespan="off",
        ws="none",
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    server = _Server(config)
    task = asyncio.create_task(server.serve([listening]))
    log.info("HTTP on %s, port %d", host, port)
    try:
        yield
    finally:
        server.should_exit = True
        await task
