"""Requests in; replies out."""

import asyncio

from segue.contracts.requests import QUERY
from segue.streams.batches import consume
from segue.streams.replies import Responder
from segue.streams.service import Service
from segue_recommender.answers import Answers
from segue_recommender.snapshots import SnapshotCache, follow_announcements

_REQUESTS_AT_ONCE = 32


async def main(service: Service) -> None:
    snapshots = SnapshotCache(service.store)
    responder = Responder(service, QUERY, Answers(service.store, snapshots).answer)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(follow_announcements(service, snapshots))
        await consume(service, responder.handle, max_records=_REQUESTS_AT_ONCE)
