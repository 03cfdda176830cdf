"""`history-changed` in; Algorithm 1; `transitions-changed` out."""

import asyncio

from segue.contracts.events import HistoryChanged, TransitionsChanged
from segue.contracts.topics import Topic
from segue.streams import metrics
from segue.streams.agents import run_agent
from segue.streams.service import Service
from segue.taste.transitions import find_transitions

_LISTENERS_AT_ONCE = 1000


async def main(service: Service) -> None:
    tastes = service.store.tastes

    async def handle(changes: list[HistoryChanged]) -> None:
        version = await service.store.models.serving()
        if not version.is_model:
            return
        listeners = sorted({each for change in changes for each in change.listeners})
        for first in range(0, len(listeners), _LISTENERS_AT_ONCE):
            some = listeners[first : first + _LISTENERS_AT_ONCE]
            weeks, heads = await tastes.weeks(version, some)
            found = await asyncio.to_thread(find_transitions, weeks)
            await tastes.set_transitions(version, heads, found)
            metrics.EXAMINED.inc(len(some))
        await service.publish(Topic.TRANSITIONS_CHANGED, [TransitionsChanged(model=version.name)])

    await run_agent(service, HistoryChanged, handle)
