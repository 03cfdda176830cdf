"""Whether a service can work, and whether this copy is the one that does."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from itertools import chain
from time import monotonic
from typing import Any, TypeVar

from segue.errors import Unavailable
from segue.streams import metrics
from segue.streams.surveys import Survey

T = TypeVar("T")
log = logging.getLogger("segue")

_PROBE_SECONDS = 2
# The first of these words that an outage's message holds names its cause.
_CAUSES = {"maxmemory": "redis_memory", "Redis": "redis", "Kafka": "kafka", "of model": "model"}


class Health:
    def __init__(self) -> None:
        self.has_joined = False
        self.is_active = False
        # By server. Each raises Unavailable.
        self.probes: dict[str, Callable[[], Awaitable[None]]] = {}
        self.surveys = [Survey(self._own_readings)]
        # Of what all copies share. Only the one that holds the partition reports it.
        self.surveys_when_active: list[Survey] = []
        self._outages: dict[object, Unavailable] = {}  # of each attempt that is waiting

    def assigned(self, partitions: Collection[Any]) -> None:
        self.has_joined, self.is_active = True, bool(partitions)
        for survey in self.surveys_when_active:
            survey.forget()
        names = sorted(f"{each.topic}:{each.partition}" for each in partitions)
        log.info("Joined the group" if names else "Standing by", extra={"partitions": names})

    def revoked(self) -> None:
        self.has_joined = self.is_active = False

    async def through_outages(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Tries until nothing is Unavailable. An outage is never a reason to drop a record."""
        pause, began = 0.1, monotonic()
        try:
            while True:
                try:
                    result = await attempt()
                    break
                except Unavailable as outage:
                    self._outages[attempt] = outage.with_traceback(None)
                    metrics.OUTAGES.labels(cause := cause_of(outage)).inc()
                    log.warning("Waiting: %s", outage, extra={"cause": cause})
                await asyncio.sleep(pause)
                pause = min(2 * pause, 1)
        finally:
            waited = self._outages.pop(attempt, None)
        if waited:
            log.info("The wait is over", extra={"seconds": round(monotonic() - began, 1)})
        return result

    async def problem(self) -> str | None:
        return self._known_problem() or next(filter(None, (await self._probe()).values()), None)

    async def readings(self) -> list[metrics.Reading]:
        surveys = self.surveys + (self.surveys_when_active if self.is_active else [])
        return list(chain(*await asyncio.gather(*(each.read() for each in surveys))))

    async def _own_readings(self) -> list[metrics.Reading]:
        problems = await self._probe()
        # A copy that is still starting knows of a server only that it is waiting for it.
        waiting = {cause_of(each): str(each) for each in self._outages.values()}
        problems = {name: waiting[name] for name in waiting.keys() & {"kafka", "redis"}} | problems
        return [
            metrics.READY.reads(not (self._known_problem() or any(problems.values()))),
            metrics.ACTIVE.reads(self.is_active),
            *(metrics.SERVER_UP.reads(not problem, name) for name, problem in problems.items()),
        ]

    def _known_problem(self) -> str | None:
        joining = None if self.has_joined else "Joining the consumer group."
        return next(map(str, self._outages.values()), joining)

    async def _probe(self) -> dict[str, str | None]:
        async def ask(server: str) -> tuple[str, str | None]:
            try:
                await asyncio.wait_for(self.probes[server](), _PROBE_SECONDS)
            except (Unavailable, TimeoutError) as error:
                return server, str(error) or f"{server.title()} is slow to answer."
            return server, None

        return dict(await asyncio.gather(*map(ask, self.probes)))


def cause_of(outage: Unavailable) -> str:
    return next((cause for word, cause in _CAUSES.items() if word in str(outage)), "other")
