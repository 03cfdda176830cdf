"""Listeners' listens and tombstones, and the weeks derived from them."""

import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from xxhash import xxh3_64_intdigest

from segue.catalogue.meanings import Meanings
from segue.history.listens import Listens
from segue.history.plays import weekly_charts
from segue.history.tombstones import Tombstones
from segue.store import packing
from segue.store.database import Command, Database, Guard, Step, numbered, present, set_fields
from segue.taste.centroids import Weeks, weekly_centroids
from segue.taste.map import MusicMap
from segue.training.schedule import Totals

# For each listener, some weeks, or None for the whole history.
Scope: TypeAlias = Mapping[int, list[int] | None]

LISTENS_A_PORTION = 500_000
_HEAD = struct.Struct("<QQ")


class Head(NamedTuple):
    """Changes with every change of a history. What is derived names the head it came from."""

    revision: int = 0  # the checksum of its blocks and tombstones
    listens: int = 0

    @classmethod
    def decode(cls, data: bytes | None) -> Self:
        return cls(*_HEAD.unpack(data)) if data else cls()

    def encode(self) -> bytes:
        return _HEAD.pack(*self) if self.revision else b""


class _Found(NamedTuple):
    head: Head
    weeks_are_current: bool
    tombstones: bytes
    asked: list[int] | None
    blocks: dict[int, bytes]


@dataclass(frozen=True)
class Held:
    """Some listeners' data, as it was when read."""

    version: str
    found: dict[int, _Found]

    def listens(self) -> Listens:
        return packing.unpack_listens({each: it.blocks for each, it in self.found.items()})

    def tombstones(self) -> Tombstones:
        stones = {each: it.tombstones for each, it in self.found.items() if it.tombstones}
        return packing.unpack_tombstones(stones)

    def heads(self) -> dict[int, Head]:
        return {each: it.head for each, it in self.found.items()}


@dataclass(frozen=True)
class Revision:
    """What is to replace the data that was read."""

    listens: Listens
    tombstones: Tombstones
    weeks: Weeks
    gained: Mapping[int, int]  # listens, by listener
    names: Mapping[int, str]  # of those who had no listens

    @classmethod
    def of(
        cls,
        stored: Listens,
        listens: Listens,
        tombstones: Tombstones,
        meanings: Meanings,
        music_map: MusicMap,
        names: Mapping[int, str] = {},
    ) -> Self:
        gained = listens.counts()
        for listener, count in stored.counts().items():
            gained[listener] = gained.get(listener, 0) - count
        weeks = weekly_centroids(weekly_charts(listens, meanings), music_map)
        return cls(listens, tombstones, weeks, gained, names)


def checksum(blocks: Mapping[int, bytes | None]) -> int:
    """By exclusive or, so that a block's share is taken out again by adding it again."""
    total = 0
    for week, block in blocks.items():
        if block:
            total ^= xxh3_64_intdigest(block, week)
    return total


def listens_key(database: Database, listener: int) -> str:
    return database.key(listener, f"listens:{listener}")


def portions(heads: Mapping[int, Head]) -> Iterator[Scope]:
    """Whole histories, few enough at a time to read and hold at once.

    There is always a portion, if only an empty one.
    """
    listeners = np.array(sorted(heads), np.int64)
    # A listener without listens still costs a read.
    sizes = np.array([heads[each].listens + 100 for each in listeners.tolist()])
    cuts = np.flatnonzero(np.diff(sizes.cumsum() // LISTENS_A_PORTION)) + 1
    return (dict.fromkeys(part.tolist()) for part in np.split(listeners, cuts))


class Histories:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def heads(self, name: str = "heads") -> dict[int, Head]:
        """Of every listener, erased ones included."""
        buckets = await self._database.from_every_bucket("HGETALL", name)
        return {each: Head.decode(head) for it in buckets for each, head in numbered(it).items()}

    async def heads_of(self, listeners: Iterable[int]) -> dict[int, Head]:
        found = await self._database.look_up("heads", listeners)
        return {each: Head.decode(head) for each, head in found.items()}

    async def tombstones(self, listeners: Iterable[int]) -> Tombstones:
        found = await self._database.look_up("tombstones", listeners)
        return packing.unpack_tombstones({each: it for each, it in found.items() if it}).latest()

    async def totals(self) -> Totals:
        sums: Counter[str] = Counter()
        for flat in await self._database.from_every_bucket("HGETALL", "totals"):
            sums.update(dict(zip(map(bytes.decode, flat[::2]), map(int, flat[1::2]), strict=True)))
        return Totals(**sums)

    async def read(self, scope: Scope, version: str) -> Held:
        """A listener whose weeks are out of date under `version` is read whole."""
        found = await self._read(scope, version)
        if stale := [
            each for each, it in found.items() if not it.weeks_are_current and it.asked is not None
        ]:
            found |= await self._read(dict.fromkeys(stale), version)
        return Held(version, found)

    async def write(self, held: Held, revision: Revision) -> list[int]:
        """Compare-and-set. Returns the listeners who must be read and revised again."""
        blocks, weeks = packing.pack_listens(revision.listens), packing.pack_weeks(revision.weeks)
        tombstones = packing.pack_tombstones(revision.tombstones)
        writes = []
        for some in self._database.by_bucket(held.found):
            write = _BucketWrite(self._database.key(some[0], ""), held.version)
            for each in some:
                found, gain = held.found[each], revision.gained.get(each, 0)
                after = blocks.get(each, {}), tombstones.get(each, b""), weeks.get(each, {})
                write.revise(str(each), found, *after, gain, revision.names.get(each, ""))
            if (step := write.step()).commands:
                writes.append((some, step))
        results = await self._database.run([step for _, step in writes])
        pairs = zip(writes, results, strict=True)
        return [each for (some, _), result in pairs if result is None for each in some]

    async def _read(self, scope: Scope, version: str) -> dict[int, _Found]:
        groups, steps = self._database.by_bucket(scope), []
        names = "heads", f"{version}:weeks-from", "tombstones"
        for some in groups:
            bucket, fields = self._database.key(some[0], ""), list(map(str, some))
            commands: list[Command] = [("HMGET", bucket + name, *fields) for name in names]
            for field, weeks in zip(fields, map(scope.get, some), strict=True):
                key = f"{bucket}listens:{field}"
                commands.append(("HGETALL", key) if weeks is None else ("HMGET", key, *weeks))
            steps.append(Step(commands))
        found = {}
        for some, replies in zip(groups, await self._database.run(steps), strict=True):
            rows = zip(some, *replies[: len(names)], replies[len(names) :], strict=True)
            for each, head, source, stones, data in rows:
                weeks = scope[each]
                blocks = numbered(data) if weeks is None else present(weeks, data)
                found[each] = _Found(
                    Head.decode(head), head == source, stones or b"", weeks, blocks
                )
        return found


class _BucketWrite:
    """One step for many listeners, which writes each hash that they share once."""

    def __init__(self, bucket: str, version: str) -> None:
        self._bucket, self._version = bucket, version
        self._commands: list[Command] = []
        self._shared = defaultdict[str, dict[str, bytes | None]](dict)
        self._totals = defaultdict[str, int](int)
        self._heads_read: dict[str, bytes] = {}

    def revise(
        self,
        listener: str,
        found: _Found,
        blocks: Mapping[int, bytes],
        tombstones: bytes,
        weeks: Mapping[int, bytes],
        gain: int,
        name: str,
    ) -> None:
        head, before = found.head, found.blocks
        asked = before.keys() | blocks.keys() if found.asked is None else found.asked
        changed = {w: block for w in asked if (block := blocks.get(w)) != before.get(w)}
        change = checksum(changed) ^ checksum({w: before[w] for w in before if w in changed})
        if tombstones != found.tombstones:
            self._shared["tombstones"][listener] = tombstones
            change ^= checksum({0: tombstones}) ^ checksum({0: found.tombstones})
        if change:
            head = Head(head.revision ^ change, head.listens + gain)
            self._shared["heads"][listener] = head.encode()
            self._commands += set_fields(f"{self._bucket}listens:{listener}", changed)
            self._count(listener, name, found.head.listens, head.listens)
        elif found.weeks_are_current:
            return

        key = f"{self._bucket}{self._version}:weeks:{listener}"
        if found.asked is None:
            self._commands += [("UNLINK", key), *set_fields(key, weeks)]
        else:
            self._commands += set_fields(key, {week: weeks.get(week) for week in changed})
        self._shared[f"{self._version}:weeks-from"][listener] = head.encode()
        self._heads_read[listener] = found.head.encode()

    def step(self) -> Step:
        bucket, commands = self._bucket, list(self._commands)
        for name, values in self._shared.items():
            commands += set_fields(bucket + name, values)
        commands += [("HINCRBY", f"{bucket}totals", *it) for it in self._totals.items() if it[1]]
        return Step(commands, Guard(f"{bucket}heads", self._heads_read))

    def _count(self, listener: str, name: str, before: int, after: int) -> None:
        self._totals["listens"] += after - before
        self._totals["changes"] += abs(after - before)
        if bool(before) != bool(after):
            self._shared["names"][listener] = name.encode() if after else None
            self._totals["users"] += 1 if after else -1
            self._totals["erasures"] += not after
