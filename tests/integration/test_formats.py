"""Data stored in an earlier format opens whole, and a later format is refused."""

import asyncio
import gzip
import json

import pytest

from segue.errors import SegueError, Unavailable
from segue.store import format as formats
from segue.store.database import Database
from segue.store.store import Store
from tests.integration.gateway.callers import Caller
from tests.stored import FOLDER, LISTENERS, told_by


@pytest.mark.parametrize("version", range(1, formats.present_format() + 1))
async def test_an_instance_of_each_format_opens_whole(beside, version):
    expected = json.loads(gzip.decompress((FOLDER / f"format-{version}.json.gz").read_bytes()))
    segue = beside(auto_train="false")
    assert not segue.json("restore", FOLDER / f"format-{version}.zip")["continues"]

    with segue.running():
        assert segue.settle()["model"] == "v000001"
        assert told_by(segue) == expected["told"]
        assert segue.json("recommend", LISTENERS[0])["items"]
        async with Store.open(segue.settings) as store:
            imported = await store.imports.read()
        assert (imported.tags[0].tag, imported.library[0].id) == ("brass", "own-1")
        caller = Caller(segue.settings.http, LISTENERS[0], expected["token"])
        assert caller.get("/1/validate-token").json()["valid"]


async def test_migrations_run_in_order_resume_and_leave_a_store_that_older_code_refuses(
    beside, monkeypatch
):
    segue, ran, outages = beside(), [], [Unavailable()]
    segue.run("restore", FOLDER / "format-1.zip")
    present = formats.present_format()

    async def first(database):
        ran.append(("first", database.buckets))

    async def second(database):
        if outages:
            raise outages.pop()
        ran.append(("second", database.buckets))

    async def users():
        async with Store.open(segue.settings) as store:
            return (await store.histories.totals()).users

    monkeypatch.setattr(formats, "MIGRATIONS", [*formats.MIGRATIONS, first, second])
    with pytest.raises(Unavailable):
        await users()
    assert await asyncio.gather(users(), users()) == [11, 11]
    assert list(dict.fromkeys(ran)) == [("first", 4), ("second", 4)]
    assert ran.count(("first", 4)) == 1
    assert f"has format {present + 2}, and this Segue reads up to" in segue.error("run", "index")

    async with Database.open(beside().settings) as new:
        ran.clear()
        await formats.open_format(new)
        assert not ran
        monkeypatch.undo()
        with pytest.raises(SegueError, match="Upgrade Segue"):
            await formats.open_format(new)
