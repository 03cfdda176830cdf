"""Middleware that adds the headers of every reply, and counts it."""

import time

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from segue.streams import metrics


class Finishing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, status = time.perf_counter(), 500

        async def finish(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                headers.setdefault("Cache-Control", "no-store")
                headers["X-Content-Type-Options"] = "nosniff"
                if allowance := scope.get("state", {}).get("allowance"):
                    headers.update(allowance.headers())
            await send(message)

        try:
            await self._app(scope, receive, finish)
        finally:
            route = getattr(scope.get("endpoint"), "__name__", "none")
            metrics.HTTP_REQUESTS.labels(route, status).inc()
            metrics.HTTP_SECONDS.labels(route).observe(time.perf_counter() - began)
