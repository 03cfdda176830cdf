"""What a service with one active copy publishes whole: the refined set, and index snapshots."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

import msgpack
from xxhash import xxh3_64_hexdigest

from segue.store import packing
from segue.store.database import Command, Database, Guard
from segue.store.models import Version
from segue.taste.field import Field
from segue.taste.neighbours import NeighbourGraph, SavedGraph
from segue.taste.transitions import Transitions


class Publication:
    """One value for each version of the model."""

    name: ClassVar[str]

    def __init__(self, database: Database) -> None:
        self._database = database

    async def digest(self, version: Version) -> str | None:
        """Changes when the value does. None where nothing is published."""
        (digest,) = await self._database.call(("HGET", self._key(version), "digest"))
        return digest.decode() if digest else None

    async def _value(self, version: Version) -> bytes | None:
        (value,) = await self._database.call(("HGET", self._key(version), "value"))
        return None if value is None else bytes(value)

    async def _publish(self, version: Version, compute: Callable[[], Awaitable[bytes]]) -> str:
        """Computes again if anybody else published meanwhile, so older input never wins."""
        key = self._key(version)
        while True:
            ((generation, old),) = await self._database.call(("HMGET", key, "generation", "digest"))
            value = await compute()
            digest = xxh3_64_hexdigest(value)
            commands: list[Command] = [("HINCRBY", key, "generation", 1)]
            if digest.encode() != old:
                commands.append(("HSET", key, "digest", digest, "value", value))
            if await self._database.call(
                *commands, guard=Guard(key, {"generation": generation or b""})
            ):
                return digest

    def _key(self, version: Version) -> str:
        return self._database.global_key(f"{version.name}:{self.name}")


class RefinedSets(Publication):
    name = "refined"

    async def read(self, version: Version) -> Transitions:
        return packing.unpack_transitions(await self._value(version) or b"", version.dimensions)

    async def publish(self, version: Version, compute: Callable[[], Awaitable[Transitions]]) -> str:
        """`compute` must read its input anew each time. Returns the digest."""

        async def encoded() -> bytes:
            return _encode(await compute())

        return await self._publish(version, encoded)


class Snapshots(Publication):
    """The refined vectors together with the graph of their starts."""

    name = "snapshot"

    async def read(self, version: Version) -> Field | None:
        if (value := await self._value(version)) is None:
            return None
        vectors, graph, effort = msgpack.unpackb(value)
        refined = packing.unpack_transitions(vectors, version.dimensions)
        return Field(refined, NeighbourGraph.load(refined.start, SavedGraph(graph, effort)))

    async def publish(self, version: Version, compute: Callable[[], Awaitable[Field]]) -> str:
        """`compute` must read its input anew each time. Returns the digest."""

        async def encoded() -> bytes:
            field = await compute()
            graph = field.starts.save()
            return bytes(msgpack.packb([_encode(field.refined), graph.data, graph.effort]))

        return await self._publish(version, encoded)


def _encode(transitions: Transitions) -> bytes:
    return b"".join(packing.pack_transitions(transitions).values())
