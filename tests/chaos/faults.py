"""The faults. Each breaks something, and ends what only it can end."""

import asyncio
import json
import subprocess
import time
from contextlib import nullcontext, suppress
from functools import partial

from redis.asyncio import Redis

from segue.contracts.topics import SERVICES, Topic
from segue.errors import SegueError
from segue_cli.runtime.processes import running
from tests.chaos.backlog import backlog
from tests.chaos.scene import until

_POISON = [
    *(b"", b"\xff\xfe", b"{", b"null", b"[]", b"{}", b"[" * 100_000, b'"' + b"x" * 900_000),
    b'{"user": "\\ud800", "listened_at": 1e999, "artist": 1, "track": []}',
    b'{"type": "rate", "user": "x", "artist": "y", "stars": 99999999999999999999}',
    b'{"listeners": [-1, 1]}',
    b'{"listeners": [1, 9223372036854775807], "model": "../v999999"}',
]


async def kill(name, scene):
    async with scene.in_mid_batch(name) as process:
        process.kill()
        began = time.monotonic()
    await until(lambda: _is_gone(process), f"{name} to die")
    await scene.ready(name)
    await scene.caught_up(name)
    scene.notes["working again"] = time.monotonic() - began


async def freeze(name, scene):
    """It wakes with a batch in hand, which its successor has long overtaken."""
    scene.notes["wakes in"] = mood = scene.random.choice(["traffic", "silence"])
    async with scene.in_mid_batch(name) as process:
        process.suspend()
    try:
        async with scene.copy(name) as successor:
            await scene.caught_up(name)
            # In silence, no later record covers for an offset that it sets back.
            with scene.traffic.paused() if mood == "silence" else nullcontext():
                await asyncio.sleep(scene.random.uniform(1, 2))
                process.resume()
                await asyncio.sleep(scene.random.uniform(2, 3))
                await _leave(successor)
                await asyncio.sleep(2)
                await scene.caught_up(name)
    finally:
        process.resume()


async def join_and_leave(name, scene):
    async with scene.copy(name) as first, scene.copy(name):
        await scene.traffic.scrobble(100)
        await _leave(first)
        await asyncio.sleep(scene.random.uniform(0, 1))


async def kill_server(name, scene):
    server = await scene.process(name)
    sending = asyncio.create_task(scene.traffic.scrobble(200))
    await asyncio.sleep(scene.random.uniform(0, 0.1))
    server.kill()
    await sending


async def redis_out_of_memory(scene):
    """Until the operator gives it more. Answers must go on meanwhile."""
    async with Redis.from_url(scene.segue.settings.redis) as redis:
        used = (await redis.info("memory"))["used_memory"]
        await redis.config_set("maxmemory", int(used * scene.random.uniform(0.3, 0.7)))
        try:
            await scene.traffic.scrobble(200)
            await asyncio.sleep(scene.random.uniform(2, 4))
            assert await scene.lag("centroids"), "Redis did not run out of memory"
            await until(scene.traffic.ask, "an answer from a full Redis")
            await scene.run("status")
        finally:
            await redis.config_set("maxmemory", 0)


async def crash_in_model_change(name, scene):
    """While the model is learned, while it is readied, or just after the switch."""
    models, before = scene.store.models, await scene.store.models.serving()
    process, stage = await scene.process(name), scene.random.choice(["learn", "ready", "switch"])
    training = asyncio.create_task(_train(scene))

    async def has_come():
        versions = await models.in_use()
        return versions[-1 if stage == "ready" else 0].number > before.number

    if stage == "learn":
        await asyncio.sleep(scene.random.uniform(0.1, 1))
    else:
        await until(has_come, "a new model", pause=0.002)
    process.kill()
    scene.notes["stage"] = stage
    await training


async def damaged_model(file, scene):
    """Some of the services that hold it in memory are killed too, and have to read it."""
    version = await scene.store.models.serving()
    folder = version.name if file == "private" else version.model
    path = scene.segue.home / "models" / "segue" / folder / f"{file}.npz"
    data, harm = path.read_bytes(), scene.random.choice(["cut", "zeroed", "deleted"])
    if harm == "deleted":
        path.unlink()
    else:
        path.write_bytes(data[: len(data) // 2] + bytes(len(data) // 4) * (harm == "zeroed"))
    others = scene.random.sample(["centroids", "index"], scene.random.randint(0, 2))
    for name in ("recommender", *others):
        (await scene.process(name)).kill()
    scene.notes |= {"harm": harm, "also killed": " and ".join(others) or "none"}


async def poison(scene):
    before = json.loads(await scene.run("status", "--json"))["dead_letters"]
    for topic in Topic:
        headers = scene.random.choice([[], [("reply_to", scene.segue.topic("replies").encode())]])
        await scene.segue.produce(topic, [None, *scene.random.sample(_POISON, 5)], headers=headers)
    await scene.caught_up("centroids")
    assert json.loads(await scene.run("status", "--json"))["dead_letters"] > before + 6
    assert json.loads(await scene.run("dead-letters", "--json"))["letters"]


async def full_replay(scene):
    await scene.run("down")
    scene.notes |= json.loads(await scene.run("replay", "--json"))
    await scene.run("up", "--detach")


async def restore(scene):
    """All that Redis took after a backup under traffic is thrown away."""
    await scene.run("backup", path := scene.segue.home.parent / "backup.zip")
    await scene.traffic.scrobble(200)
    await asyncio.sleep(scene.random.uniform(1, 3))
    await scene.run("down")
    restored = json.loads(await scene.run("restore", path, "--replace", "--json"))
    scene.notes["records"] = restored["records"]
    await scene.run("up", "--detach")


async def kill_segue_up(victims, scene):
    segue = scene.segue
    if victims == "while starting":
        await scene.run("down")
        up = subprocess.Popen([segue.command, "up"], env=segue.env, stderr=subprocess.DEVNULL)
        await asyncio.sleep(scene.random.uniform(0.3, 5))
        up.kill()
        up.wait()
    else:
        # The supervisor first, or it would start the others again.
        found = sorted(running(segue.settings), key=lambda each: each[0] != "supervisor")
        for _, process in found[:1] if victims == "its supervisor" else found:
            process.kill()
    await scene.run("up", "--detach")


async def _leave(copy):
    copy.terminate()
    assert await asyncio.to_thread(copy.wait, 30) == 0, "a copy did not stop cleanly"


async def _is_gone(process):
    return not process.is_running()


async def _train(scene):
    """The caller may hear of the crash. What counts is the state afterwards."""
    with suppress(SegueError):
        await scene.client.train(timeout=60)


def _each(fault, variants):
    return {f"{fault.__name__}: {it}": partial(fault, it) for it in variants}


FAULTS = {
    **_each(kill, SERVICES),
    **_each(freeze, SERVICES),
    **_each(join_and_leave, ["centroids", "transitions", "refiner", "recommender"]),
    **_each(kill_server, ["kafka", "redis"]),
    **_each(crash_in_model_change, ["trainer", "index", "centroids", "redis", "kafka"]),
    **_each(damaged_model, ["shareable", "private", "track-graph"]),
    **_each(kill_segue_up, ["its supervisor", "all that it runs", "while starting"]),
    **{it.__name__: it for it in (redis_out_of_memory, poison, full_replay, restore, backlog)},
}
