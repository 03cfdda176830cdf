"""Spellings, each stored once, and this process's memory of what they mean."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from segue.arrays import Ints
from segue.catalogue.meanings import Meanings
from segue.catalogue.spellings import Spelling
from segue.store.database import Command, Database, Step, numbered


class Spellings:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._meanings = Meanings.resolve({})

    async def add(self, spellings: Mapping[int, Spelling]) -> None:
        """Call this before storing listens, so that none points to nothing."""
        buckets = self._database.buckets
        keys = [self._database.key(bucket, "spellings") for bucket in range(buckets)]
        commands: dict[str, list[Command]] = defaultdict(list)
        for each, spelling in spellings.items():
            key = keys[each % buckets]
            commands[key].append(("HSETNX", key, str(each), spelling.encode()))
        await self._database.run([Step(each) for each in commands.values()])

    async def all(self) -> dict[int, Spelling]:
        buckets = await self._database.from_every_bucket("HGETALL", "spellings")
        return {
            each: Spelling.decode(data) for it in buckets for each, data in numbered(it).items()
        }

    async def read(self, ids: Sequence[int]) -> dict[int, Spelling]:
        steps = [Step([("HGET", self._database.key(each, "spellings"), str(each))]) for each in ids]
        replies = zip(ids, await self._database.run(steps), strict=True)
        return {each: Spelling.decode(data) for each, (data,) in replies}

    async def meanings(self, ids: Ints, at_hand: Mapping[int, Spelling] = {}) -> Meanings:
        """A table that has at least these ids. Only spellings that are new to it are read."""
        if lacking := self._meanings.lacking(ids).tolist():
            found = {each: at_hand[each] for each in lacking if each in at_hand}
            found |= await self.read([each for each in lacking if each not in found])
            self.remember(Meanings.resolve(found))
        return self._meanings

    def remember(self, meanings: Meanings) -> None:
        self._meanings = self._meanings.union(meanings)
