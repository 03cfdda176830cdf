"""`history-changed` in; Algorithm 1, and summaries of long histories; `transitions-changed` out."""

from itertools import chain

from segue.contracts.events import HistoryChanged, TransitionsChanged
from segue.contracts.topics import Topic
from segue.streams import metrics
from segue.streams.agents import run_agent
from segue.streams.service import Service
from segue.taste.transitions import find_transitions

# Redis answers nobody else while it reads their weeks.
_LISTENERS_AT_ONCE = 32


async def main(service: Service) -> None:
    tastes = service.store.tastes

    async def handle(changes: list[HistoryChanged]) -> None:
        listeners = list({each for change in changes for each in change.listeners})
        await service.store.summaries.renew(listeners)
        version = await service.store.models.serving()
        if not version.is_model:
            return
        # In order of bucket, since one call serves a bucket's listeners.
        listeners = list(chain.from_iterable(service.store.database.by_bucket(listeners)))
        for first in range(0, len(listeners), _LISTENERS_AT_ONCE):
            some = listeners[first : first + _LISTENERS_AT_ONCE]
            weeks, heads = await tastes.weeks(version, some)
            found = find_transitions(weeks)
            await tastes.set_transitions(version, heads, found)
            metrics.EXAMINED.inc(len(some))
        await service.publish(Topic.TRANSITIONS_CHANGED, [TransitionsChanged(model=version.name)])

    await run_agent(service, HistoryChanged, handle)
