"""Reads gauges when somebody scrapes. An instance that nobody watches spends nothing on them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from time import monotonic

from segue.errors import Unavailable
from segue.streams.metrics import Reading

log = logging.getLogger("segue")

# Well within Prometheus's usual timeout of 10 s.
_WAIT_SECONDS = 3
_GIVE_UP_SECONDS = 15
# A costly survey takes a fiftieth of the time at most, unless it would then rest for longer.
_REST_FACTOR, _LONGEST_REST = 50, 1800


class Survey:
    """Gives nothing where `measure` fails, so that no outage is hidden behind an old value.

    A survey that is not `costly` gives nothing either while it is late. A costly one rests between
    measurements, and meanwhile repeats its last.
    """

    def __init__(
        self, measure: Callable[[], Awaitable[list[Reading]]], *, costly: bool = False
    ) -> None:
        self._measure, self._costly = measure, costly
        self._task: asyncio.Task[list[Reading]] | None = None
        self._last: list[Reading] = []
        self._rested = 0.0

    async def read(self) -> list[Reading]:
        if self._task is None or (self._task.done() and monotonic() >= self._rested):
            self._task = asyncio.create_task(self._take())
        done, _ = await asyncio.wait([self._task], timeout=_WAIT_SECONDS)
        return next((task.result() for task in done if not task.cancelled()), self._last)

    def forget(self) -> None:
        if self._task:
            self._task.cancel()
        self._task, self._last, self._rested = None, [], 0

    async def _take(self) -> list[Reading]:
        began = monotonic()
        try:
            async with asyncio.timeout(None if self._costly else _GIVE_UP_SECONDS):
                readings = await self._measure()
        except Exception as error:
            if not isinstance(error, Unavailable | TimeoutError):
                log.exception("Could not read some gauges")
            self._last = []
            return []
        if self._costly:
            self._last = readings
            self._rested = monotonic() + min(_REST_FACTOR * (monotonic() - began), _LONGEST_REST)
        return readings
