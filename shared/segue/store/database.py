"""Runs guarded, atomic steps on Redis: one script call a bucket, one round trip in all."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from itertools import chain
from typing import Any, NamedTuple, Self, TypeAlias
from urllib.parse import urlsplit

import msgpack
from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis

from segue.errors import SegueError, Unavailable
from segue.settings import Settings

FORMAT_VERSION = 1
DURABLE = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}

# Lua's numbers are doubles, so ids go as text.
Command: TypeAlias = tuple[str | bytes | int, ...]

_RUN_STEPS = """
local results = {}
for i, step in ipairs(cmsgpack.unpack(ARGV[1])) do
  local commands, guard = step[1], step[2]
  if guard and (redis.call('HGET', guard[1], guard[2]) or '') ~= guard[3] then
    results[i] = false
  else
    local replies = {}
    for j, command in ipairs(commands) do replies[j] = redis.call(unpack(command)) end
    results[i] = replies
  end
end
return results
"""


class Guard(NamedTuple):
    """Holds where a hash's field has this value. A missing field has the empty value."""

    key: str
    field: str
    value: bytes


class Step(NamedTuple):
    """Commands on keys of one bucket, which run together or not at all."""

    commands: list[Command]
    guard: Guard | None = None


def set_fields(key: str, values: Mapping[Any, bytes | None]) -> list[Command]:
    """The commands that give a hash these values. None removes a field."""
    kept = [pair for pair in values.items() if pair[1] is not None]
    gone = [field for field, value in values.items() if value is None]
    commands: list[Command] = [("HSET", key, *chain.from_iterable(kept))] if kept else []  # type: ignore[arg-type]
    return [*commands, ("HDEL", key, *gone)] if gone else commands


def numbered(flat: Sequence[bytes]) -> dict[int, bytes]:
    """HGETALL's reply, for a hash whose fields are numbers."""
    return dict(zip(map(int, flat[::2]), flat[1::2], strict=True))


class Database:
    """Every method raises Unavailable while Redis is down, loading or out of memory."""

    def __init__(self, redis: Redis, settings: Settings) -> None:
        self._redis = redis
        self._address = urlsplit(settings.redis).netloc.rpartition("@")[2] or "its socket"
        self.namespace = settings.namespace
        self.buckets = settings.buckets

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator[Self]:
        """Connects on first use. Call `check` before anything else."""
        pool = BlockingConnectionPool.from_url(
            settings.redis, protocol=2, socket_connect_timeout=5, socket_timeout=60
        )
        async with Redis.from_pool(pool) as redis:
            yield cls(redis, settings)

    def key(self, number: int, name: str) -> str:
        """A key in the bucket of a listener's or a spelling's id."""
        return f"{self.namespace}:{{{number % self.buckets}}}:{name}"

    def global_key(self, name: str) -> str:
        return f"{self.namespace}:{{all}}:{name}"

    async def run(self, steps: Sequence[Step]) -> list[Any]:
        """For each step, its commands' replies, or None where its guard failed."""
        by_bucket = defaultdict(list)
        for place, step in enumerate(steps):
            by_bucket[str(step.commands[0][1]).partition("}")[0] + "}"].append(place)
        pipeline = self._redis.pipeline(transaction=False)
        for bucket, places in by_bucket.items():
            # Redis's msgpack predates the binary type.
            packed = msgpack.packb([steps[place] for place in places], use_bin_type=False)
            pipeline.execute_command("EVAL", _RUN_STEPS, 1, bucket, packed)
        with self._outages():
            replies = await pipeline.execute()
        results: list[Any] = [None] * len(steps)
        for place, result in zip(chain(*by_bucket.values()), chain(*replies), strict=True):
            results[place] = result
        return results

    async def call(self, *commands: Command, guard: Guard | None = None) -> Any:
        return (await self.run([Step(list(commands), guard)]))[0]

    async def from_every_bucket(self, command: str, name: str) -> list[Any]:
        steps = [Step([(command, self.key(bucket, name))]) for bucket in range(self.buckets)]
        return [reply for (reply,) in await self.run(steps)]

    async def find_keys(self, pattern: str) -> list[str]:
        with self._outages():
            found = self._redis.scan_iter(f"{self.namespace}:{{*}}:{pattern}", count=10_000)
            return [key.decode() async for key in found]

    async def delete(self, keys: Iterable[str]) -> None:
        await self.run([Step([("UNLINK", key)]) for key in keys])

    async def ping(self) -> None:
        with self._outages():
            await self._redis.ping()

    async def rewrite_log(self) -> None:
        """Redis's file holds every deleted value until this has run. It runs in the background."""
        with self._outages():
            await self._redis.bgrewriteaof()

    async def check(self) -> None:
        """Refuses a Redis that could lose listens, and a store that this version cannot read."""
        with self._outages():
            config = await self._redis.config_get(*DURABLE)
        if wrong := [
            f"`{name} {value}`" for name, value in DURABLE.items() if config[name] != value
        ]:
            raise SegueError(
                f"Redis at {self._address} could lose listens. "
                f"Set {' and '.join(wrong)} in its configuration."
            )
        key = self.global_key("format")
        *_, (version, buckets) = await self.call(
            ("HSETNX", key, "version", FORMAT_VERSION),
            ("HSETNX", key, "buckets", self.buckets),
            ("HMGET", key, "version", "buckets"),
        )
        if int(version) != FORMAT_VERSION:
            raise SegueError(
                f"The store has format {int(version)}, and this Segue reads format "
                f"{FORMAT_VERSION}. Upgrade Segue."
            )
        self.buckets = int(buckets)

    @contextmanager
    def _outages(self) -> Iterator[None]:
        try:
            yield
        except RedisError as error:
            # A pipeline's error quotes the failed command, which holds listeners' data.
            cause = str(error).rpartition("caused error: ")[2]
            raise Unavailable(f"Redis at {self._address} is unavailable: {cause}") from error
