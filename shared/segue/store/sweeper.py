"""Deletes the spellings that no listen or feedback uses any more."""

from collections.abc import Awaitable, Callable
from uuid import uuid4

import numpy as np

from segue.arrays import Ints, find
from segue.store import packing
from segue.store.database import Database, Guard, Step, numbered
from segue.store.feedback import PARTS
from segue.store.histories import Histories, portions
from segue.store.models import NO_MODEL
from segue.store.spellings import DOOMED, Spellings

_SPELLINGS_A_CALL = 10_000


class Sweeper:
    def __init__(self, database: Database, histories: Histories, spellings: Spellings) -> None:
        self._database = database
        self._histories = histories
        self._spellings = spellings

    async def sweep(self, writers_done: Callable[[], Awaitable[None]]) -> int:
        """Returns how many were deleted. `writers_done` waits for all writes that have begun.

        A writer adds a spelling before what points to it. So an unused one is first only marked:
        adding it again lifts the mark, and a writer who added it earlier is waited for.
        """
        stored = await self._database.from_every_bucket("HKEYS", "spellings")
        unused = await self._unused(np.array([int(i) for ids in stored for i in ids], np.uint64))
        if not len(unused):
            return 0
        key, mark = self._database.key, uuid4().hex.encode()
        await self._for_each(unused, lambda i: Step([("HSET", key(i, DOOMED), str(i), mark)]))
        await self._spellings.begin_sweep()
        await writers_done()
        deleted = await self._for_each(
            await self._unused(unused),
            lambda i: Step(
                [("HDEL", key(i, "spellings"), str(i))], Guard(key(i, DOOMED), {str(i): mark})
            ),
        )
        await self._database.delete(key(each, DOOMED) for each in range(self._database.buckets))
        return deleted

    async def _unused(self, ids: Ints) -> Ints:
        for scope in portions(await self._histories.heads()):
            if not len(ids):
                break
            listens = (await self._histories.read(scope, NO_MODEL.name)).listens()
            ids = ids[find(np.sort(listens.spelling), ids) < 0]
        for part in PARTS:
            buckets = await self._database.from_every_bucket("HGETALL", part)
            packed = {each: data for flat in buckets for each, data in numbered(flat).items()}
            ids = ids[~np.isin(ids, packing.unpack_feedback(packed).spelling)]
        return ids

    async def _for_each(self, ids: Ints, step: Callable[[int], Step]) -> int:
        """Returns how many of the steps ran."""
        ran = 0
        for first in range(0, len(ids), _SPELLINGS_A_CALL):
            steps = list(map(step, ids[first : first + _SPELLINGS_A_CALL].tolist()))
            ran += sum(result is not None for result in await self._database.run(steps))
        return ran
