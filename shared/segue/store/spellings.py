"""Spellings, each stored once, and this process's memory of what they mean."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from segue.arrays import Ints
from segue.catalogue.meanings import Meanings
from segue.catalogue.spellings import Spelling
from segue.store.database import Command, Database, Step, numbered

# Marks the spellings that the sweeper is about to delete.
DOOMED = "doomed-spellings"
# Well below the number of arguments that Lua can pass.
_FIELDS_A_COMMAND = 1000


class Spellings:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._meanings = Meanings.resolve({})

    async def add(self, spellings: Mapping[int, Spelling]) -> None:
        """Call this before storing listens, so that none points to nothing."""
        steps = []
        for ids in self._by_bucket(spellings):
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
        groups, key = self._by_bucket(ids), self._database.key
        steps = [Step([("HMGET", key(some[0], "spellings"), *map(str, some))]) for some in groups]
        return {
            each: Spelling.decode(data)
            for some, (found,) in zip(groups, await self._database.run(steps), strict=True)
            for each, data in zip(some, found, strict=True)
        }

    async def meanings(self, ids: Ints, at_hand: Mapping[int, Spelling] = {}) -> Meanings:
        """A table that has at least these ids. Only spellings that are new to it are read."""
        if lacking := self._meanings.lacking(ids).tolist():
            found = {each: at_hand[each] for each in lacking if each in at_hand}
            found |= await self.read([each for each in lacking if each not in found])
            self.remember(Meanings.resolve(found))
        return self._meanings

    def remember(self, meanings: Meanings) -> None:
        self._meanings = self._meanings.union(meanings)

    def _by_bucket(self, ids: Iterable[int]) -> list[list[int]]:
        buckets = defaultdict(list)
        for each in ids:
            buckets[each % self._database.buckets].append(each)
        return [
            some[first : first + _FIELDS_A_COMMAND]
            for some in buckets.values()
            for first in range(0, len(some), _FIELDS_A_COMMAND)
        ]
