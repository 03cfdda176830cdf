"""Copies a namespace's keys out of a Redis that is in use, and back into an empty one.

A bucket is read in one step, so each listener is whole. Buckets are read at different moments,
which a replay from offsets taken before the first one evens out.
"""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from itertools import chain
from typing import TypeAlias

from pydantic_core import from_json

from segue.history.playlists import owner_of
from segue.store.database import Command, Database, Step
from segue.store.feedback import PARTS
from segue.store.format import format_key, read_format
from segue.store.models import Version

# By the name of each key within its bucket: its fields and values in turn. Not Redis's own DUMP,
# which an older Redis refuses.
Dump: TypeAlias = dict[str, list[bytes]]

_GLOBAL = "all"
_SORTED_SET = "playlist-withdrawn"
_LEFT_OUT = ("format", "sweeps", "doomed-spellings", "playing", "spellings")
# These change together with others, so none may be missed for being newer than the list of keys.
_OF_LISTENERS = ("heads", "names", "tombstones", "totals", "feedback-revisions", *PARTS)
_OF_PLAYLISTS = ("playlist-editions", "playlist-totals", _SORTED_SET)
_VALUES_A_COMMAND = 2000


async def dump(database: Database, version: Version) -> AsyncIterator[tuple[str, Dump]]:
    """Buckets with their keys; one may come twice. Of derived keys, only those of `version`."""
    names = defaultdict[str, set[str]](set)
    for key in await database.find_keys("*"):
        _, bucket, name = key.split(":", 2)
        kind = name.partition(":")[0]
        if kind not in _LEFT_OUT and (kind == version.name or not kind[1:].isdigit()):
            names[bucket.strip("{}")].add(name)
    buckets = list(map(str, range(database.buckets)))
    for bucket in (_GLOBAL, *buckets):
        own = _OF_PLAYLISTS if bucket == _GLOBAL else (*_OF_LISTENERS, f"{version.name}:weeks-from")
        asked, implied = set[str](), names[bucket].union(own)
        while not implied <= asked:
            found = await _read(database, bucket, asked := asked | implied)
            implied = _implied_by(found, version)
        yield bucket, found
    # Last, since a writer stores a spelling before what points to it.
    for bucket in buckets:
        yield bucket, await _read(database, bucket, ["spellings"])


async def is_in_use(database: Database) -> bool:
    """Whether it holds anything that a restore would destroy."""
    kept = "heads", "preferences", "shown", "accounts", "imported", "playlist-editions"
    holds = any(key.split(":")[2] in kept for key in await database.find_keys("*"))
    return holds and not (await read_format(database)).restoring


async def begin_restore(database: Database) -> None:
    """Empties the store. Nothing opens it until `finish_restore`."""
    await database.call(("HSET", format_key(database), "restoring", 1))
    await database.delete(set(await database.find_keys("*")) - {format_key(database)})


async def load(database: Database, bucket: str, keys: Dump) -> None:
    commands: list[Command] = []
    for name, flat in keys.items():
        verb, values = ("ZADD", flat[::-1]) if name == _SORTED_SET else ("HSET", flat)
        commands += [
            (verb, database.key_in(bucket, name), *values[first : first + _VALUES_A_COMMAND])
            for first in range(0, len(values), _VALUES_A_COMMAND)
        ]
    await database.run([Step(commands)] if commands else [])


async def finish_restore(database: Database, version: int, buckets: int) -> None:
    await database.call(
        # A model that was being readied is not in the backup.
        ("HDEL", database.global_key("models"), "coming"),
        ("HSET", format_key(database), "version", version, "buckets", buckets),
        ("HDEL", format_key(database), "restoring"),
    )


async def _read(database: Database, bucket: str, names: Iterable[str]) -> Dump:
    keys = {name: database.key_in(bucket, name) for name in sorted(names)}
    reads: list[Command] = [
        ("ZRANGE", key, 0, -1, "WITHSCORES") if name == _SORTED_SET else ("HGETALL", key)
        for name, key in keys.items()
    ]
    return {
        name: flat for name, flat in zip(keys, await database.call(*reads), strict=True) if flat
    }


def _implied_by(found: Dump, version: Version) -> set[str]:
    """The keys of the listeners and playlists that a bucket mentions."""
    listeners = map(int, found.get("heads", [])[::2])
    owners = (
        owner_of(from_json(it).get("user")) for it in found.get("playlist-editions", [])[1::2]
    )
    histories = ((f"listens:{it}", f"{version.name}:weeks:{it}") for it in listeners)
    return {*chain.from_iterable(histories), *(f"playlists:{owner}" for owner in owners)}
