"""The store's format version, and the way from each version to the next."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from segue.errors import SegueError
from segue.store.database import Database, Guard

# The first leads from format 1 to 2. Each must bear being cut short, and running twice at once.
MIGRATIONS: list[Callable[[Database], Awaitable[None]]] = []


class Format(NamedTuple):
    """The fields of the format key, as stored. A new store has none."""

    version: bytes | None
    buckets: bytes | None
    restoring: bytes | None


def format_key(database: Database) -> str:
    return database.global_key("format")


async def read_format(database: Database) -> Format:
    (found,) = await database.call(("HMGET", format_key(database), *Format._fields))
    return Format(*found)


def present_format() -> int:
    return 1 + len(MIGRATIONS)


def require_readable(version: int, what: str) -> None:
    if version > present_format():
        raise SegueError(
            f"{what} has format {version}, and this Segue reads up to format "
            f"{present_format()}. Upgrade Segue."
        )


async def open_format(database: Database) -> None:
    """Marks a new store, migrates an older one, and refuses a newer one."""
    key = format_key(database)
    while True:
        # Without a write where none is needed: a Redis that is out of memory still reads.
        version, buckets, restoring = await read_format(database)
        if restoring:
            raise SegueError("A restore has not finished. Run `segue restore` again.")
        if version:
            require_readable(int(version), "The store")
            assert buckets  # written together with the version
            database.buckets = int(buckets)
            if int(version) == present_format():
                return
            await MIGRATIONS[int(version) - 1](database)
        reached = int(version) + 1 if version else present_format()
        await database.call(
            ("HSET", key, "version", reached, "buckets", database.buckets),
            guard=Guard(key, {"version": version or b""}),
        )


async def require_same_store(database: Database) -> None:
    """For a process that has had the store open for a while."""
    expected = Format(b"%d" % present_format(), b"%d" % database.buckets, restoring=None)
    if await read_format(database) != expected:
        raise SegueError(
            "The store was emptied, replaced or migrated while this service ran. If Redis has "
            "lost its data, see `segue restore` and `segue replay`."
        )
