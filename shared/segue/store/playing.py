"""What each listener is playing now. It expires by itself, and is no part of a history."""

from math import ceil

from segue.contracts.scrobbles import Scrobble
from segue.history.calendar import DAY
from segue.history.listens import listener_id
from segue.store.database import Database

_USUAL_SECONDS = 600


class Playing:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def set(self, scrobble: Scrobble) -> None:
        key, seconds = self._key(scrobble.user), min(scrobble.duration or _USUAL_SECONDS, DAY)
        await self._database.call(
            ("HSET", key, "scrobble", scrobble.model_dump_json()), ("EXPIRE", key, ceil(seconds))
        )

    async def get(self, user: str) -> Scrobble | None:
        (value,) = await self._database.call(("HGET", self._key(user), "scrobble"))
        return Scrobble.model_validate_json(value) if value else None

    async def clear(self, user: str) -> None:
        await self._database.delete([self._key(user)])

    def _key(self, user: str) -> str:
        listener = listener_id(user)
        return self._database.key(listener, f"playing:{listener}")
