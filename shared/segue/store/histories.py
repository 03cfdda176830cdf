"""Listeners' listens and tombstones, and the weeks derived from them."""

import struct
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from segue.history.listens import Listens
from segue.history.tombstones import Tombstones
from segue.store import packing
from segue.store.database import Command, Database, Guard, Step, numbered, set_fields
from segue.taste.centroids import Weeks
from segue.training.schedule import Totals

# For each listener, some weeks, or None for the whole history.
Scope: TypeAlias = Mapping[int, list[int] | None]

LISTENS_A_PORTION = 500_000
_HEAD = struct.Struct("<QQ")


class Head(NamedTuple):
    """Changes with every change of a history. What is derived names the head it came from."""

    revision: int = 0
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
    gained: Counter[int]  # listens, by listener
    names: Mapping[int, str]


def listens_key(database: Database, listener: int) -> str:
    return database.key(listener, f"listens:{listener}")


def portions(heads: Mapping[int, Head]) -> Iterator[Scope]:
    """Whole histories, few enough at a time to read and hold at once."""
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
        """Compare-and-set. Returns the listeners whom somebody else has changed meanwhile."""
        blocks, weeks = packing.pack_listens(revision.listens), packing.pack_weeks(revision.weeks)
        tombstones = packing.pack_tombstones(revision.tombstones)
        steps = {}
        for listener, found in held.found.items():
            new = blocks.get(listener, {})
            asked = found.blocks.keys() | new.keys() if found.asked is None else found.asked
            changed = {w: new.get(w) for w in asked if new.get(w) != found.blocks.get(w)}
            stones = tombstones.get(listener, b"")
            head, commands = found.head, []
            if changed or stones != found.tombstones:
                head = Head(head.revision + 1, head.listens + revision.gained[listener])
                commands += set_fields(listens_key(self._database, listener), changed)
                commands += self._account(listener, found, head, stones, revision.names)
            elif found.weeks_are_current:
                continue
            own = weeks.get(listener, {})
            if found.asked is None:
                commands += self.replace_weeks(held.version, listener, head, own)
            else:
                commands += self._set_weeks(
                    held.version, listener, head, {week: own.get(week) for week in changed}
                )
            guard = Guard(self._database.key(listener, "heads"), str(listener), found.head.encode())
            steps[listener] = Step(commands, guard)
        results = await self._database.run(list(steps.values()))
        return [each for each, result in zip(steps, results, strict=True) if result is None]

    def replace_weeks(
        self, version: str, listener: int, head: Head, weeks: Mapping[int, bytes]
    ) -> list[Command]:
        forget = ("UNLINK", self._database.key(listener, f"{version}:weeks:{listener}"))
        return [forget, *self._set_weeks(version, listener, head, weeks)]

    def _set_weeks(
        self, version: str, listener: int, head: Head, weeks: Mapping[int, bytes | None]
    ) -> list[Command]:
        key = self._database.key
        return [
            *set_fields(key(listener, f"{version}:weeks:{listener}"), weeks),
            ("HSET", key(listener, f"{version}:weeks-from"), str(listener), head.encode()),
        ]

    def _account(
        self, listener: int, found: _Found, head: Head, stones: bytes, names: Mapping[int, str]
    ) -> Iterator[Command]:
        """Everything that a changed history alters besides its blocks and weeks."""
        bucket, field = self._database.key(listener, ""), str(listener)
        yield "HSET", f"{bucket}heads", field, head.encode()
        if stones != found.tombstones:
            yield "HSET", f"{bucket}tombstones", field, stones
        if gained := head.listens - found.head.listens:
            yield "HINCRBY", f"{bucket}totals", "listens", gained
            yield "HINCRBY", f"{bucket}totals", "changes", abs(gained)
        if head.listens and not found.head.listens:
            yield "HSET", f"{bucket}names", field, names[listener]
            yield "HINCRBY", f"{bucket}totals", "users", 1
        if found.head.listens and not head.listens:
            yield "HDEL", f"{bucket}names", field
            yield "HINCRBY", f"{bucket}totals", "users", -1
            yield "HINCRBY", f"{bucket}totals", "erasures", 1

    async def _read(self, scope: Scope, version: str) -> dict[int, _Found]:
        steps = []
        for listener, weeks in scope.items():
            bucket, field = self._database.key(listener, ""), str(listener)
            blocks = listens_key(self._database, listener)
            commands: list[Command] = [
                ("HGET", f"{bucket}heads", field),
                ("HGET", f"{bucket}{version}:weeks-from", field),
                ("HGET", f"{bucket}tombstones", field),
                ("HGETALL", blocks) if weeks is None else ("HMGET", blocks, *weeks),
            ]
            steps.append(Step(commands))
        found = {}
        for (listener, weeks), reply in zip(
            scope.items(), await self._database.run(steps), strict=True
        ):
            head, source, stones, data = reply
            held = numbered(data) if weeks is None else dict(zip(weeks, data, strict=True))
            held = {week: block for week, block in held.items() if block}
            found[listener] = _Found(Head.decode(head), head == source, stones or b"", weeks, held)
        return found
