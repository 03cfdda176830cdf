"""Saved playlists. They share one hash tag, so that one read finds all that were withdrawn."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence

from pydantic_core import from_json, to_json

from segue.contracts.playlists import SavePlaylist
from segue.history.playlists import ERASURE, Label, PlaylistEdits, latest
from segue.store.database import Command, Database, Guard, numbered, set_fields

_PLAYLISTS_A_READ = 1000


class Playlists:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._editions, self._withdrawn, self._totals = (
            database.global_key(f"playlist-{name}") for name in ("editions", "withdrawn", "totals")
        )

    async def merge(self, edits: PlaylistEdits) -> None:
        """By compare-and-set, again if somebody else changed any playlist meanwhile."""
        while edits.labels:
            revision, *found = await self._database.call(
                ("HGET", self._totals, "revision"),
                *(("HGETALL", self._labels(owner)) for owner in edits.labels),
            )
            number = int(revision or 0) + 1
            commands: list[Command] = [("HSET", self._totals, "revision", number)]
            for owner, flat in zip(edits.labels, found, strict=True):
                commands += self._changes(owner, _decode(flat), edits, number)
            guard = Guard(self._totals, {"revision": revision or b""})
            if len(commands) == 1 or await self._database.call(*commands, guard=guard):
                return

    async def labels(self, owner: int) -> list[Label]:
        """Of the playlists that the owner has."""
        (flat,) = await self._database.call(("HGETALL", self._labels(owner)))
        return [label for label in _decode(flat).values() if not label.deleted]

    async def of(self, owner: int) -> list[SavePlaylist]:
        """With their songs."""
        reads = [("HGET", self._editions, str(it.edition)) for it in await self.labels(owner)]
        values = await self._database.call(*reads) if reads else []
        return list(map(SavePlaylist.model_validate_json, filter(None, values)))

    async def all(self) -> tuple[list[SavePlaylist], int]:
        """Also returns a revision: none of them was withdrawn up to it."""
        revision, editions = await self._database.call(
            ("HGET", self._totals, "revision"), ("HKEYS", self._editions)
        )
        playlists = []
        for first in range(0, len(editions), _PLAYLISTS_A_READ):
            some = editions[first : first + _PLAYLISTS_A_READ]
            (values,) = await self._database.call(("HMGET", self._editions, *some))
            parsed = map(SavePlaylist.model_validate_json, filter(None, values))
            playlists += await asyncio.to_thread(list, parsed)
        return playlists, int(revision or 0)

    async def withdrawn(self) -> list[int]:
        """The editions that were replaced, deleted or erased, but may be in the case base."""
        (editions,) = await self._database.call(("ZRANGE", self._withdrawn, 0, -1))
        return list(map(int, editions))

    async def forget_withdrawn(self, revision: int) -> None:
        """Call this once a case base serves that was built from `all` at that revision."""
        await self._database.call(("ZREMRANGEBYSCORE", self._withdrawn, 0, revision))

    async def totals(self) -> tuple[int, int]:
        """Songs that were saved or withdrawn, and erasures that took playlists. Both only grow."""
        ((changes, erasures),) = await self._database.call(
            ("HMGET", self._totals, "changes", "erasures")
        )
        return int(changes or 0), int(erasures or 0)

    def _changes(
        self, owner: int, stored: Mapping[int, Label], edits: PlaylistEdits, revision: int
    ) -> Iterator[Command]:
        merged = latest(stored, edits.labels[owner])
        for key in stored.keys() | merged.keys():
            if (label := merged.get(key)) != stored.get(key):
                yield from set_fields(self._labels(owner), {str(key): label and to_json(label)})
        before, after = _songs(stored), _songs(merged)
        for edition in after.keys() - before:
            yield "HSET", self._editions, str(edition), edits.editions[edition]
            yield "ZREM", self._withdrawn, str(edition)
        for edition in (gone := before.keys() - after):
            yield "HDEL", self._editions, str(edition)
            yield "ZADD", self._withdrawn, revision, str(edition)
        if changes := sum(songs for _, songs in before.items() ^ after.items()):
            yield "HINCRBY", self._totals, "changes", changes
        if gone and merged.get(ERASURE) != stored.get(ERASURE):
            yield "HINCRBY", self._totals, "erasures", 1

    def _labels(self, owner: int) -> str:
        return self._database.global_key(f"playlists:{owner}")


def _decode(flat: Sequence[bytes]) -> dict[int, Label]:
    return {key: Label(*from_json(data)) for key, data in numbered(flat).items()}


def _songs(labels: Mapping[int, Label]) -> dict[int, int]:
    return {label.edition: label.songs for label in labels.values() if not label.deleted}
