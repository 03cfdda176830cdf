import asyncio
import json

import numpy as np
import polars as pl

from segue.catalogue.resolution import artist_key
from segue.client import Client
from segue.evaluation.discovery.product import Product, snapshot_of
from segue.evaluation.discovery.task import Task
from segue.history.calendar import WEEK
from segue.history.listens import listener_id
from segue.simulation.listeners import FIRST_MONDAY, simulate
from segue.store.store import Store
from segue.training.learn import learn
from tests.builders import corpus_of


async def served_and_offline(instance, listens, cut):
    """The discovery task at the cut, and its lists by Kafka and by `segue evaluate`'s code."""
    path = instance.home.with_suffix(".parquet")
    listens.filter(pl.col("listened_at") < cut).write_parquet(path)
    instance.run("import", path)
    instance.run("train")
    instance.settle()

    corpus = corpus_of(listens)
    task = Task.at(cut, corpus)
    requests = task.requests["discovery"]
    offline = Product(snapshot_of(learn(task.past, 10), task.past), task, corpus).lists(requests)
    names = {listener_id(user): user for user in listens["user"].unique()}
    async with Client(instance.settings) as client:
        replies = await asyncio.gather(*(client.recommend(names[n]) for n in requests.listener))
    keys = [[artist_key(item.artist) for item in reply.items] for reply in replies]
    return requests, np.searchsorted(task.artists, np.array(keys, np.uint64)), offline


async def test_the_services_answer_as_evaluate_does_and_can_roll_back(beside):
    listens = simulate(listeners=84, weeks=66).listens
    with beside(auto_train="false").running() as segue:
        # As if an earlier Redis had left its files.
        (segue.home / "models" / segue.settings.namespace / "v000006").mkdir(parents=True)
        _, served, offline = await served_and_offline(segue, listens, FIRST_MONDAY + 36 * WEEK)
        assert served.tolist() == offline.tolist()

        first = segue.json("recommend", "simulated_001")
        assert segue.json("train")["model"] == "v000008"
        assert segue.json("model", "use", "v000007")["model"] == "v000007"
        assert segue.json("recommend", "simulated_001") == first
        kept = segue.json("model", "list")["models"]
        assert [(it["model"], it["serves"]) for it in kept] == [("v000007", 1), ("v000008", 0)]
        assert "model list" in segue.error("model", "use", "v000099")


async def test_a_household_serves_an_imported_model_and_keeps_it(segue, beside, tmp_path):
    family = simulate(listeners=19, seed=5).listens.filter(
        pl.col("user").str.contains("0(00|06|12|18)")
    )
    family = family.with_columns(pl.col("user").str.replace("simulated", "member"))
    family.write_parquet(tmp_path / "family.parquet")
    segue.run("model", "export", file := tmp_path / "model.npz")
    whole = file.read_bytes()
    assert listener_id("simulated_001").to_bytes(8, "little") not in whole

    with beside(auto_train="false", horizon_weeks=30).running() as home:
        for damaged in (b"", b"artist,track\n", whole[:-999], whole[:9000] + b"?" + whole[9001:]):
            (tmp_path / "bad").write_bytes(damaged)
            assert "segue model export" in home.error("model", "import", tmp_path / "bad")
        name = home.json("model", "import", file)["model"]
        home.run("import", tmp_path / "family.parquet")
        reply = home.json("recommend", "member_000")
        assert (len(reply["items"]), "imported" in reply["note"]) == (20, True)

        history, exported = home.json("history", "member_000"), times_of(home, "member_000")
        await home.produce("edits", [{"type": "erase_listener", "user": "member_018"}])
        assert "held back: it learned from 3 listeners" in home.error("train")
        assert home.metric("trainer", "segue_trainings_total", outcome="held_back") == 1
        assert "held back" in (home.home / "logs" / "trainer.log").read_text()
        assert "held back" in home.run("model", "list")
        assert home.json("recommend", "member_000")["model"] == name
        async with Store.open(home.settings) as store:
            assert len(store.files.model(await store.models.serving()).expertise.listeners) == 3
        assert len(list(home.home.rglob("private.npz"))) == 1

        # That training has also left only weekly counts past the horizon.
        horizon, counted = FIRST_MONDAY + 39 * WEEK, times_of(home, "member_000")
        assert counted[counted >= horizon].tolist() == exported[exported >= horizon].tolist()
        assert not set(counted[counted < horizon]) & set(exported)
        assert home.json("history", "member_000")["weeks"] == history["weeks"]
        family.filter(user="member_000").write_parquet(tmp_path / "again.parquet")
        home.run("import", tmp_path / "again.parquet")
        assert times_of(home, "member_000").tolist() == exported.tolist()


def times_of(instance, user):
    lines = instance.run("user", "export", user).splitlines()
    return np.array([json.loads(line)["listened_at"] for line in lines])
