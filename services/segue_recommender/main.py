"""Requests in; replies out."""

import asyncio

from segue.contracts.queries import QUERY
from segue.streams.batches import consume
from segue.streams.replies import Responder
from segue.streams.service import Service
from segue_recommender.answers import Answers
from segue_recommender.snapshots import SnapshotCache, follow_announcements
from segue_recommender.stages import StageCache

_REQUESTS_AT_ONCE = 32


async def main(service: Service) -> None:
    snapshots, stages = SnapshotCache(service.store), StageCache(service.store)
    responder = Responder(service, QUERY, Answers(service.store, snapshots, stages).answer)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(follow_announcements(service, snapshots, stages))
        await consume(service, responder.handle, max_records=_REQUESTS_AT_ONCE)
