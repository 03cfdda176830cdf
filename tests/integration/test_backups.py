import asyncio
import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
from aiokafka.admin import RecordsToDelete
from redis import Redis

from segue.client import Client
from segue.contracts.edits import EraseListener
from segue.contracts.topics import Topic
from segue.errors import SegueError
from segue.history.listens import listener_id
from segue.ranking.strategies import METHODS
from segue.simulation.listeners import simulate
from segue.store import dumps
from segue.store.store import Store
from segue.streams.offsets import Offsets
from tests import servers
from tests.builders import MONDAY, scrobble
from tests.instance import Instance, eventually
from tests.integration.batch import assert_state_is_that_of
from tests.integration.gateway.callers import Caller
from tests.stored import FOLDER, LISTENERS, told_by

STORED = FOLDER / "format-1.zip"


def keys_of(instance):
    """Read without Segue."""
    prefix = f"{instance.settings.namespace}:".encode()
    with Redis.from_url(instance.settings.redis) as redis:
        return {
            key.removeprefix(prefix).decode(): (
                redis.hgetall(key)
                if redis.type(key) == b"hash"
                else redis.zrange(key, 0, -1, withscores=True)
            )
            for key in redis.scan_iter(prefix + b"*", 10_000)
        }


async def answers_of(instance):
    async def ask(call, *arguments, **options):
        try:
            return await call(*arguments, **options)
        except SegueError as error:
            return error.code

    async with Client(instance.settings) as client:
        return [
            await ask(call, **options)
            for user in (f"simulated_{number:03}" for number in range(12))
            for call, options in [
                (client.history, {"user": user}),
                (client.playlist, {"user": user, "mark_shown": False}),
                *((client.recommend, {"user": user, "strategy": it}) for it in METHODS),
            ]
        ]


async def test_a_backup_taken_under_traffic_catches_up_to_the_same_answers(beside, tmp_path):
    listens = simulate(listeners=48, weeks=60, plays_a_week=6, seed=3).listens.to_dicts()
    early, during, late = listens[::2], listens[1::4], listens[3::4]
    with beside(auto_train="false").running() as segue:
        await segue.produce("scrobbles", [early[at:][:500] for at in range(0, len(early), 500)])
        segue.run("train")
        stays, leaves = [segue.json("user", "add", f"simulated_00{n}") for n in (0, 4)]
        backup = asyncio.create_task(asyncio.to_thread(segue.run, "backup", tmp_path / "it.zip"))
        for at in range(0, len(during), 60):
            await segue.produce("scrobbles", [during[at:][:60]])
            await asyncio.sleep(0 if backup.done() else 0.05)
        await backup
        await segue.produce("scrobbles", late)
        async with Client(segue.settings) as client:
            await client.edit(EraseListener(user=leaves["user"]))
        segue.run("love", LISTENERS[0], "Amber Horns")
        segue.settle()
        before = await answers_of(segue), told_by(segue)
        assert "segue down" in segue.error("restore", tmp_path / "it.zip")
    assert (tmp_path / "it.zip").stat().st_mode & 0o077 == 0
    assert sum(not isinstance(each, str) for each in before[0]) > 70

    with Redis.from_url(segue.settings.redis) as redis:
        redis.delete(*redis.scan_iter(f"{segue.settings.namespace}:*", 10_000))
    shutil.rmtree(segue.home / "models")
    # The home remembers its servers.
    at_home = Instance(segue.home, namespace=segue.settings.namespace)
    restored = at_home.json("restore", tmp_path / "it.zip")

    assert restored["continues"]
    assert len(late) < restored["records"] < len(late) + 100
    with segue.running():
        segue.settle()
        assert (await answers_of(segue), told_by(segue)) == before
        await assert_state_is_that_of(segue, [it for it in listens if it["user"] != leaves["user"]])
        callers = (Caller(segue.settings.http, it["user"], it["token"]) for it in (stays, leaves))
        assert [it.get("/1/validate-token").json()["valid"] for it in callers] == [True, False]


def test_every_key_is_carried_and_no_other_namespace_is_touched(segue, beside, tmp_path):
    segue.settle()
    theirs, source, target = keys_of(segue), beside(), beside(buckets=7)
    source.run("restore", STORED)
    source.run("backup", tmp_path / "again.zip")
    target.run("restore", tmp_path / "again.zip")
    assert "--replace" in target.error("restore", STORED)
    assert "--accept-gap" in target.error("restore", STORED, "--replace")
    target.run("restore", tmp_path / "again.zip", "--replace", "--accept-gap")

    carried, original = keys_of(target), keys_of(source)
    del original["{all}:sweeps"]
    assert carried == original
    assert carried["{all}:playlist-withdrawn"]
    assert keys_of(segue) == theirs


async def test_a_listener_who_is_newer_than_the_list_of_keys_is_copied_whole(beside, monkeypatch):
    segue = beside()
    segue.run("restore", STORED)

    async def nothing_yet(_):
        return []

    async with Store.open(segue.settings) as store:
        monkeypatch.setattr(store.database, "find_keys", nothing_yet)
        found = dumps.dump(store.database, await store.models.serving())
        copied = {f"{{{bucket}}}:{name}" async for bucket, keys in found for name in keys}
    histories = {key for key in keys_of(segue) if ":listens:" in key}
    assert len(histories) == 11
    assert {*histories, f"{{all}}:playlists:{listener_id(LISTENERS[0])}"} <= copied


async def test_a_restore_says_when_kafka_cannot_fill_the_gap(beside, tmp_path):
    segue = beside()
    segue.run("restore", STORED)
    segue.run("backup", tmp_path / "it.zip")
    await segue.produce("scrobbles", [scrobble(MONDAY + n) for n in range(5)], partition=0)
    async with Offsets.open(segue.settings) as offsets, offsets.kafka.admin() as admin:
        first = min(await offsets.ends(Topic.SCROBBLES))
        await admin.delete_records({first: RecordsToDelete(3)})

    assert "no longer has 3 of" in segue.error("restore", tmp_path / "it.zip", "--replace")
    restored = segue.json("restore", tmp_path / "it.zip", "--replace", "--accept-gap")
    assert (restored["expired"], restored["records"]) == (3, 2)


@pytest.mark.parametrize("fault", ["cut", "flipped", "newer", "foreign"])
def test_a_file_that_cannot_be_restored_changes_nothing(segue, beside, tmp_path, fault):
    data, path = bytearray(STORED.read_bytes()), tmp_path / "bad.zip"
    data[len(data) // 2] ^= 1
    path.write_bytes(data[:-100] if fault == "cut" else data)
    if fault in ("newer", "foreign"):
        with ZipFile(path, "w") as file:
            name = "manifest.json" if fault == "newer" else "listens.jsonl"
            file.writestr(name, json.dumps({"format": 99}))

    error = (other := beside()).error("restore", path, "--replace")

    assert ("Upgrade Segue" if fault == "newer" else "not a whole file") in error
    assert not keys_of(other)


async def test_nothing_opens_a_store_whose_restore_was_cut_short(beside):
    segue = beside()
    async with Store.open(segue.settings) as store:
        await dumps.begin_restore(store.database)
        await dumps.load(store.database, "0", {"heads": [b"1", b"half"]})
    assert "segue restore" in segue.error("run", "centroids")
    segue.run("restore", STORED)
    assert segue.json("status")["users"] == 11


def test_a_backup_replaces_no_better_file(beside, tmp_path):
    full, other = shutil.copy(STORED, tmp_path), tmp_path / "listens.csv"
    other.write_text("mine")
    (segue := beside()).run("replay")
    assert "over twice as many" in segue.error("backup", full)
    assert "not a whole file from" in segue.error("backup", other)

    segue.run("restore", STORED)
    shutil.rmtree(segue.home / "models")
    assert "cannot be used" in segue.error("backup", full)
    assert (Path(full).read_bytes(), other.read_text()) == (STORED.read_bytes(), "mine")


def test_offsets_stay_while_a_service_runs(segue, tmp_path):
    servers = {"kafka_servers": segue.settings.kafka, "redis_url": segue.settings.redis}
    error = Instance(tmp_path / "elsewhere", **servers).error("replay")
    assert "Stop every service first" in error


async def test_a_service_writes_nothing_to_a_store_that_was_replaced_under_it(beside, tmp_path):
    segue = beside(buckets=4)
    segue.home.mkdir()
    with servers.Processes() as processes, Redis.from_url(segue.settings.redis) as redis:
        servers.start_services(processes, segue, {"centroids": 1})
        redis.delete(*redis.scan_iter(f"{segue.settings.namespace}:*", 10_000))
        await segue.produce("scrobbles", [scrobble()])
        eventually(lambda: "The store was emptied" in (segue.home / "centroids-0.log").read_text())
    assert not [key for key in keys_of(segue) if "listens" in key]
