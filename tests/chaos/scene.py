"""A running instance, with the means to break it and to see that it works again."""

import asyncio
import subprocess
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from urllib.error import URLError

import psutil
from aiokafka.errors import KafkaError

from segue.contracts.requests import Train
from segue.contracts.topics import INPUTS, Topic
from segue.errors import DeadlineExceeded, Unavailable
from segue.streams.offsets import Offsets
from segue_cli.runtime.ports import LOOPBACK, choose_block, ports_from
from segue_cli.runtime.processes import running
from tests.instance import get

PATIENCE = 120


async def until(check, what, pause=0.1):
    """An outage counts as "not yet"."""
    give_up = time.monotonic() + PATIENCE
    while time.monotonic() < give_up:
        with suppress(Unavailable, KafkaError, TimeoutError, URLError, ConnectionError):
            if result := await check():
                return result
        await asyncio.sleep(pause)
    raise AssertionError(f"waited {PATIENCE} s for {what}")


class Scene:
    def __init__(self, segue, traffic, client, store, random):
        self.segue, self.traffic, self.client = segue, traffic, client
        self.store, self.random = store, random
        self.notes = {}  # what the present fault has measured

    async def run(self, *arguments):
        return await asyncio.to_thread(self.segue.run, *arguments)

    async def process(self, name):
        """One that this instance's supervisor started."""

        async def find():
            found = await asyncio.to_thread(running, self.segue.settings)
            return next((process for called, process in found if called == name), None)

        return await until(find, f"a process of {name}")

    async def ready(self, name, port=None):
        port = port or ports_from(self.segue.settings.instance().port)[name]
        url = f"http://{LOOPBACK}:{port}/readyz"
        await until(lambda: asyncio.to_thread(get, url), f"{name} to be ready")

    async def caught_up(self, name):
        """Until it has finished all that it was sent before this call."""
        ends = {}

        async def is_done():
            async with asyncio.timeout(5), Offsets.open(self.segue.settings) as offsets:
                ends.update(ends or await offsets.ends(*INPUTS[name]))
                return not await offsets.lag(name, ends)

        await until(is_done, f"{name} to catch up")

    async def lag(self, name):
        async with Offsets.open(self.segue.settings) as offsets:
            return await offsets.lag(name)

    @asynccontextmanager
    async def in_mid_batch(self, name):
        """Holds Redis still once the service has work, so that it cannot finish that."""
        redis, own = await self.process("redis"), await self.process(name)
        for _ in range(10):
            with frozen(own):
                await self._give_work(name)
                redis.suspend()
            try:
                await asyncio.sleep(self.random.uniform(0.2, 0.6))
                if unfinished := await self.lag(name):
                    self.notes["unfinished"] = unfinished
                    yield own
                    return
            finally:
                redis.resume()
        raise AssertionError(f"{name} was never caught with unfinished records")

    async def _give_work(self, name):
        await self.traffic.scrobble(self.random.randint(20, 100))
        if name == "trainer":
            with suppress(DeadlineExceeded):
                await self.client.forward(Topic.TRAINING, Train(), timeout=0.3)
        elif name == "gateway":
            await self.traffic.come_and_go()
        elif name in ("refiner", "index"):
            await self.segue.produce(INPUTS[name][0], [{"model": "any"}])
        await until(lambda: self.lag(name), f"work for {name}")

    @asynccontextmanager
    async def copy(self, name):
        """Another copy of a service, from when it is ready."""
        port = choose_block()
        ports = {"SEGUE_METRICS_PORT": str(port), "SEGUE_HTTP_PORT": str(port + 1)}
        with (self.segue.home / "logs" / f"{name}-copy.log").open("a") as log:
            copy = subprocess.Popen(
                [self.segue.command, "run", name], env=self.segue.env | ports, stderr=log
            )
        try:
            await self.ready(name, port)
            yield copy
        finally:
            copy.kill()
            copy.wait()


@contextmanager
def frozen(process):
    process.suspend()
    try:
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            process.resume()
