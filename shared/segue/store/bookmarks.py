"""Where each of a listener's syncs has come to."""

from hashlib import blake2b

from pydantic_core import from_json, to_json

from segue.sources.bookmark import Bookmark
from segue.store.database import Database


def bookmarks_key(database: Database, listener: int) -> str:
    return database.key(listener, f"bookmarks:{listener}")


class Bookmarks:
    """The account's name and address are kept only as a hash."""

    def __init__(self, database: Database, listener: int, account: str) -> None:
        self._database = database
        self._key = bookmarks_key(database, listener)
        self._field = blake2b(account.encode(), digest_size=8).hexdigest()

    async def read(self) -> Bookmark:
        (found,) = await self._database.call(("HGET", self._key, self._field))
        return Bookmark(*from_json(found)) if found else Bookmark()

    async def write(self, bookmark: Bookmark) -> None:
        await self._database.call(("HSET", self._key, self._field, to_json(bookmark)))

    async def forget(self) -> None:
        await self._database.call(("HDEL", self._key, self._field))
