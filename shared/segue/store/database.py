"""Runs guarded, atomic steps on Redis: one script call a bucket, one round trip in all."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import chain
from typing import Any, NamedTuple, Self, TypeAlias
from urllib.parse import urlsplit

import msgpack
from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis, RedisCluster
from redis.exceptions import RedisClusterException

from segue.errors import SegueError, Unavailable
from segue.settings import Settings

DURABLE = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}

# One timeout for a whole round trip: redis-py's own costs a task and a timer for every reply.
_PATIENCE_SECONDS = 60
_CONNECTION: dict[str, Any] = {"protocol": 2, "socket_connect_timeout": 5, "socket_timeout": None}
# Well below the number of arguments that Lua can pass.
_FIELDS_A_COMMAND = 1000
_STEPS_THAT_SHARE = 2

# Lua's numbers are doubles, so ids go as text.
Command: TypeAlias = tuple[str | bytes | int, ...]

_RUN_STEPS = """
local function holds(guard)
  for field, value in pairs(guard[2]) do
    if (redis.call('HGET', guard[1], field) or '') ~= value then return false end
  end
  return true
end
local results = {}
for i, step in ipairs(cmsgpack.unpack(ARGV[1])) do
  local commands, guard = step[1], step[2]
  if guard and not holds(guard) then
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
    """Holds where a hash's fields have these values. A missing field has the empty value."""

    key: str
    values: dict[str, bytes]


class Step(NamedTuple):
    """Commands on keys of one bucket, which run together or not at all."""

    commands: list[Command]
    guard: Guard | None = None


def set_fields(key: str, values: Mapping[Any, bytes | None]) -> list[Command]:
    """The commands that give a hash these values. None removes a field."""
    if None not in values.values():
        return [("HSET", key, *chain.from_iterable(values.items()))] if values else []  # type: ignore[arg-type]
    kept = {field: value for field, value in values.items() if value is not None}
    return [*set_fields(key, kept), ("HDEL", key, *values.keys() - kept.keys())]


def numbered(flat: Sequence[bytes]) -> dict[int, bytes]:
    """HGETALL's reply, for a hash whose fields are numbers."""
    return dict(zip(map(int, flat[::2]), flat[1::2], strict=True))


def present(fields: Sequence[int], values: Sequence[bytes | None]) -> dict[int, bytes]:
    """HMGET's reply, without the fields that are missing."""
    return {field: value for field, value in zip(fields, values, strict=True) if value}


def _tls(settings: Settings) -> dict[str, str]:
    security = settings.redis_security
    files = {
        "ssl_ca_certs": security.redis_ca_file,
        "ssl_certfile": security.redis_cert_file,
        "ssl_keyfile": security.redis_key_file,
    }
    if any(files.values()) and not settings.redis.startswith("rediss://"):
        raise SegueError("Redis has certificates set, so SEGUE_REDIS_URL must begin with rediss://")
    return {option: str(path) for option, path in files.items() if path}


class Database:
    """Every method raises Unavailable while Redis is down, loading or out of memory."""

    def __init__(self, redis: Redis, settings: Settings) -> None:
        self._redis: Redis | RedisCluster = redis
        self._address = urlsplit(settings.redis).netloc.rpartition("@")[2] or "its socket"
        self.namespace = settings.namespace
        self.buckets = settings.buckets
        self._waiting: list[Step] = []
        self._trip: asyncio.Task[list[Any]] | None = None
        # Redis's msgpack predates the binary type.
        self._pack = msgpack.Packer(use_bin_type=False).pack

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator[Self]:
        """Of one server, or of the cluster that it is part of. Raises SegueError if it is unfit."""
        options = _CONNECTION | _tls(settings)
        pool = BlockingConnectionPool.from_url(settings.redis, **options)
        async with AsyncExitStack() as stack:
            self = cls(redis := await stack.enter_async_context(Redis.from_pool(pool)), settings)
            async with self._outages():
                if (await redis.info("cluster")).get("cluster_enabled"):
                    cluster = RedisCluster.from_url(settings.redis, **options)
                    self._redis = await stack.enter_async_context(cluster)
            await self._check()
            yield self

    def key(self, number: int, name: str) -> str:
        """A key in the bucket of a listener's or a spelling's id."""
        return self.key_in(number % self.buckets, name)

    def global_key(self, name: str) -> str:
        return self.key_in("all", name)

    def key_in(self, bucket: int | str, name: str) -> str:
        return f"{self.namespace}:{{{bucket}}}:{name}"

    def by_bucket(self, ids: Iterable[int]) -> list[list[int]]:
        """Groups of ids that share a bucket, each small enough for one command."""
        buckets = defaultdict(list)
        for each in ids:
            buckets[each % self.buckets].append(each)
        return [
            some[first : first + _FIELDS_A_COMMAND]
            for some in buckets.values()
            for first in range(0, len(some), _FIELDS_A_COMMAND)
        ]

    async def run(self, steps: Sequence[Step]) -> list[Any]:
        """For each step, its commands' replies, or None where its guard failed.

        Small calls that tasks make at about the same time share one round trip.
        """
        if len(steps) > _STEPS_THAT_SHARE:
            return await self._send(steps)
        if not steps:
            return []
        if self._trip is None:
            self._trip = asyncio.create_task(self._send_waiting())
        first = len(self._waiting)
        self._waiting += steps
        return (await asyncio.shield(self._trip))[first : first + len(steps)]

    async def _send_waiting(self) -> list[Any]:
        await asyncio.sleep(0)  # for tasks that were started together with the caller
        steps, self._waiting, self._trip = self._waiting, [], None
        return await self._send(steps)

    async def _send(self, steps: Sequence[Step]) -> list[Any]:
        by_bucket = defaultdict(list)
        for place, step in enumerate(steps):
            by_bucket[str(step.commands[0][1]).partition("}")[0] + "}"].append(place)
        pipeline = self._redis.pipeline(transaction=False)
        for bucket, places in by_bucket.items():
            packed = self._pack([steps[place] for place in places])
            pipeline.execute_command("EVAL", _RUN_STEPS, 1, bucket, packed)
        async with self._outages():
            replies = await pipeline.execute()
        results: list[Any] = [None] * len(steps)
        for place, result in zip(chain(*by_bucket.values()), chain(*replies), strict=True):
            results[place] = result
        return results

    async def call(self, *commands: Command, guard: Guard | None = None) -> Any:
        return (await self.run([Step(list(commands), guard)]))[0]

    async def look_up(self, name: str, ids: Iterable[int]) -> dict[int, Any]:
        """Each id's value, or None, in the hash of that name in its bucket."""
        groups = self.by_bucket(ids)
        steps = [Step([("HMGET", self.key(some[0], name), *map(str, some))]) for some in groups]
        values = chain.from_iterable(found for (found,) in await self.run(steps))
        return dict(zip(chain.from_iterable(groups), values, strict=True))

    async def from_every_bucket(self, command: str, name: str) -> list[Any]:
        steps = [Step([(command, self.key(bucket, name))]) for bucket in range(self.buckets)]
        return [reply for (reply,) in await self.run(steps)]

    async def find_keys(self, pattern: str) -> list[str]:
        async with self._outages():
            found = self._redis.scan_iter(f"{self.namespace}:{{*}}:{pattern}", count=10_000)
            return [key.decode() async for key in found]

    async def delete(self, keys: Iterable[str]) -> None:
        await self.run([Step([("UNLINK", key)]) for key in keys])

    async def ping(self) -> None:
        await self._on_every_server("PING")

    async def rewrite_log(self) -> None:
        """Redis's file holds every deleted value until this has run. It runs in the background."""
        await self._on_every_server("BGREWRITEAOF")

    async def _on_every_server(self, *command: str) -> list[Any]:
        redis: Any = self._redis
        async with self._outages():
            if not isinstance(self._redis, RedisCluster):
                return [await redis.execute_command(*command)]
            nodes = redis.get_primaries()
            return [await redis.execute_command(*command, target_nodes=node) for node in nodes]

    async def _check(self) -> None:
        """Refuses a Redis that could lose listens."""
        configs = await self._on_every_server("CONFIG GET", *DURABLE)
        if wrong := [
            f"`{name} {value}`"
            for name, value in DURABLE.items()
            if any(config[name] != value for config in configs)
        ]:
            raise SegueError(
                f"Redis at {self._address} could lose listens. "
                f"Set {' and '.join(wrong)} in its configuration."
            )

    @asynccontextmanager
    async def _outages(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                yield
        except TimeoutError:
            raise Unavailable(f"Redis at {self._address} does not answer.") from None
        except (RedisError, RedisClusterException) as error:
            # A pipeline's error quotes the failed command, which holds listeners' data.
            cause = str(error).rpartition("caused error: ")[2]
            raise Unavailable(f"Redis at {self._address} is unavailable: {cause}") from error
