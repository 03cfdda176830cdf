"""The store's format version, and the way from each version to the next."""

from collections.abc import Awaitable, Callable

from segue.errors import SegueError
from segue.store.database import Database, Guard

# The first leads from format 1 to 2. Each must bear being cut short, and running twice at once.
MIGRATIONS: list[Callable[[Database], Awaitable[None]]] = []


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
    key = database.global_key("format")
    while True:
        # Without a write where none is needed: a Redis that is out of memory still reads.
        ((version, buckets, restoring),) = await database.call(
            ("HMGET", key, "version", "buckets", "restoring")
        )
        if restoring:
            raise SegueError("A restore has not finished. Run `segue restore` again.")
        if version:
            require_readable(int(version), "The store")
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
    (found,) = await database.call(
        ("HMGET", database.global_key("format"), "version", "buckets", "restoring")
    )
    if found != [b"%d" % present_format(), b"%d" % database.buckets, None]:
        raise SegueError(
            "The store was emptied, replaced or migrated while this service ran. If Redis has "
            "lost its data, see `segue restore` and `segue replay`."
        )
