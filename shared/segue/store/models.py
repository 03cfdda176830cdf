"""Which model serves. The trainer switches by one compare-and-set."""

from pydantic import BaseModel, ConfigDict

from segue.store.database import Database, Guard
from segue.training.schedule import Attempt


class Version(BaseModel):
    """One turn of a model at serving. A model that serves again gets a new version."""

    model_config = ConfigDict(frozen=True)

    number: int
    model: str
    dimensions: int
    # Of the rules that resolved its spellings.
    rules: int
    # The model that served before this one, which is kept.
    before: str | None = None

    @property
    def name(self) -> str:
        return version_name(self.number)

    @property
    def is_model(self) -> bool:
        return self.number > 0


# Before the first model, plays are counted under this version, on a blank map.
NO_MODEL = Version(number=0, model="", dimensions=1, rules=0)


def version_name(number: int) -> str:
    return f"v{number:06}"


class Models:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._key = database.global_key("models")

    async def serving(self) -> Version:
        return await self._version("serving")

    async def in_use(self) -> list[Version]:
        """The model that serves, and one that is being readied to."""
        coming, serving = await self._version("coming"), await self.serving()
        versions = [serving, coming] if coming.number > serving.number else [serving]
        return [version for version in versions if version.is_model]

    async def next_number(self, above: int) -> int:
        step = 1
        while True:
            (number,) = await self._database.call(("HINCRBY", self._key, "issued", step))
            if (step := above + 1 - number) <= 0:
                return int(number)

    async def propose(self, version: Version) -> None:
        await self._database.call(("HSET", self._key, "coming", version.model_dump_json()))

    async def switch(self, old: Version, new: Version) -> bool:
        """False where another trainer has switched away from `old`."""
        expected = old.model_dump_json().encode() if old.is_model else b""
        command = ("HSET", self._key, "serving", new.model_dump_json())
        done = await self._database.call(command, guard=Guard(self._key, {"serving": expected}))
        return done is not None

    async def forget_before(self, version: Version) -> None:
        """Deletes all that was derived under earlier versions."""
        keys = await self._database.find_keys("v[0-9]*")
        await self._database.delete(key for key in keys if key.split(":")[2] < version.name)

    async def playlists_alone(self) -> int:
        """The revision of the playlists whose case base serves before any model does, or 0."""
        (revision,) = await self._database.call(("HGET", self._key, "playlists-alone"))
        return int(revision or 0)

    async def serve_playlists_alone(self, revision: int) -> None:
        await self._database.call(("HSET", self._key, "playlists-alone", revision))

    async def last_attempt(self) -> Attempt | None:
        (data,) = await self._database.call(("HGET", self._key, "attempt"))
        return Attempt.model_validate_json(data) if data else None

    async def record_attempt(self, attempt: Attempt) -> None:
        await self._database.call(("HSET", self._key, "attempt", attempt.model_dump_json()))

    async def _version(self, field: str) -> Version:
        (data,) = await self._database.call(("HGET", self._key, field))
        return Version.model_validate_json(data) if data else NO_MODEL
