"""Spellings, each stored once, and this process's memory of what they mean."""

import asyncio
from collections.abc import Mapping, Sequence
from uuid import uuid4

from segue.arrays import Ints, distinct
from segue.catalogue.meanings import Meanings
from segue.catalogue.spellings import Spelling
from segue.store.database import Command, Database, Step, numbered

# Marks the spellings that the sweeper is about to delete.
DOOMED = "doomed-spellings"
# Adding to the recent table copies it, and settling it copies both.
_RECENT_SQUARED = 10
_WORTH_A_THREAD = 20_000


class Spellings:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._sweeps = database.global_key("sweeps")
        # Two tables, so that one new spelling does not copy all the others.
        self._settled = self._recent = Meanings.resolve({})

    async def add(self, spellings: Mapping[int, Spelling]) -> None:
        """Call this before storing listens, so that none points to nothing."""
        steps = []
        for ids in self._database.by_bucket(spellings):
            key, doomed = (self._database.key(ids[0], name) for name in ("spellings", DOOMED))
            adds: list[Command] = [("HSETNX", key, str(i), spellings[i].encode()) for i in ids]
            steps.append(Step([*adds, ("HDEL", doomed, *map(str, ids))]))
        await self._database.run(steps)

    async def all(self) -> dict[int, Spelling]:
        buckets = await self._database.from_every_bucket("HGETALL", "spellings")
        return {
            each: Spelling.decode(data) for it in buckets for each, data in numbered(it).items()
        }

    async def read(self, ids: Sequence[int]) -> dict[int, Spelling]:
        found = await self._database.look_up("spellings", ids)
        return {each: Spelling.decode(data) for each, data in found.items()}

    async def last_sweep(self) -> bytes:
        """While this stays the same, a spelling that was added need not be added again."""
        while not (token := (await self._database.call(("HGET", self._sweeps, "last")))[0]):
            await self.begin_sweep()
        return bytes(token)

    async def begin_sweep(self) -> None:
        await self._database.call(("HSET", self._sweeps, "last", uuid4().hex))

    async def meanings(self, ids: Ints, at_hand: Mapping[int, Spelling] = {}) -> Meanings:
        """Of these ids. Only spellings that are new to this process are read."""
        ids = distinct(ids)
        known = self._settled.among(ids)
        if len(known) < len(ids):
            known = known.union(self._recent.among(ids))
        if len(known) == len(ids):
            return known
        lacking = known.lacking(ids).tolist()
        found = {each: at_hand[each] for each in lacking if each in at_hand}
        found |= await self.read([each for each in lacking if each not in found])
        if len(found) < _WORTH_A_THREAD:
            new = Meanings.resolve(found)
        else:
            new = await asyncio.to_thread(Meanings.resolve, found)
        self.remember(new)
        return known.union(new)

    def remember(self, meanings: Meanings) -> None:
        self._recent = self._recent.union(meanings)
        if len(self._recent) ** 2 > _RECENT_SQUARED * len(self._settled):
            self._settled, self._recent = self._settled.union(self._recent), self._recent[:0]
