"""State is a function of the set of listens, the set of edits and the model."""

import asyncio
import os
import random
import signal

import pytest
from aiokafka import AIOKafkaConsumer

from segue.client import Client
from segue.contracts.edits import DeleteListen, EraseListener
from segue.contracts.scrobbles import Scrobble
from segue.contracts.topics import Topic
from segue.history.listens import listener_id
from segue.simulation.listeners import simulate
from segue.streams.offsets import Offsets
from tests.instance import eventually
from tests.integration.batch import assert_state_is_that_of


@pytest.fixture(scope="module")
def listens():
    return simulate(listeners=48, weeks=60, plays_a_week=6, seed=1).listens.to_dicts()


def in_disorder(listens, seed):
    """Shuffled, a third of them twice, in records of very different sizes."""
    rng = random.Random(seed)
    rest = [*listens, *rng.sample(listens, len(listens) // 3)]
    rng.shuffle(rest)
    while rest:
        size = rng.choice([1, 1, 1, 7, 40, 1000])
        some, rest = rest[:size], rest[size:]
        yield some[0] if size == 1 else some


async def test_order_repeats_batching_and_a_model_switch_leave_no_trace(beside, listens):
    records = list(in_disorder(listens, seed=0))
    third = len(records) // 3
    with beside(auto_train="false").running() as segue:
        await segue.produce("scrobbles", records[:third])
        segue.run("train")
        training = asyncio.create_task(asyncio.to_thread(segue.run, "train"))
        for record in records[third:-third]:
            await segue.produce("scrobbles", [record])
            await asyncio.sleep(0.05)
        await training
        await segue.produce("scrobbles", records[-third:])

        assert segue.settle()["model"] == "v000002"
        assert len(await assert_state_is_that_of(segue, listens)) > 5


async def test_services_killed_in_mid_stream_lose_nothing(beside, listens):
    with beside(auto_train="false").running() as segue:
        await segue.produce("scrobbles", in_disorder(listens[::2], seed=1))
        segue.run("train")
        pids = {each["name"]: each["pid"] for each in segue.json("status")["processes"]}

        await segue.produce("scrobbles", in_disorder(listens, seed=2))
        for pid in pids.values():
            os.kill(pid, signal.SIGKILL)
            await asyncio.sleep(0.05)

        assert not {each["pid"] for each in segue.settle()["processes"]} & set(pids.values())
        await assert_state_is_that_of(segue, listens)
        assert len(segue.json("recommend", "simulated_001")["items"]) == 20


async def test_edits_withdraw_transitions_and_survive_a_replay(beside, listens):
    with beside(auto_train="false").running() as segue:
        await segue.produce("scrobbles", in_disorder(listens, seed=3))
        segue.run("train")
        refined = (await assert_state_is_that_of(segue, listens)).listener.tolist()
        users = sorted({each["user"] for each in listens})
        erased, shortened, *_ = (user for user in users if listener_id(user) in refined)
        deleted = [each for each in listens if each["user"] == shortened][:100]

        async with Client(segue.settings) as client:
            await client.edit(EraseListener(user=erased))
            await asyncio.gather(*(client.edit(DeleteListen(**each)) for each in deleted))
        left = [each for each in listens if each["user"] != erased and each not in deleted]
        segue.settle()
        refined = (await assert_state_is_that_of(segue, left)).listener.tolist()
        assert not {listener_id(erased), listener_id(shortened)} & set(refined)
        assert "no listens" in segue.error("history", erased)

        segue.run("down")
        await rewind(segue, "centroids", Topic.SCROBBLES)
        segue.run("up", "--detach")
        segue.settle()
        assert segue.metric("centroids", "segue_listens_total") > len(listens)
        await assert_state_is_that_of(segue, left)

        # Sent anew, a listen is no replay.
        async with Client(segue.settings) as client:
            await client.scrobble([Scrobble(**deleted[0])])
        segue.settle()
        await assert_state_is_that_of(segue, [*left, deleted[0]])


async def rewind(segue, service, *topics):
    async with Offsets.open(segue.settings) as offsets:
        partitions = list(await offsets.ends(*topics))
    options = {"group_id": segue.topic(service), "enable_auto_commit": False}
    async with AIOKafkaConsumer(bootstrap_servers=segue.settings.kafka, **options) as consumer:
        consumer.assign(partitions)
        await consumer.commit(dict.fromkeys(partitions, 0))


async def test_a_new_instance_says_what_to_do_then_trains_and_mends_itself(beside, listens):
    with beside().running() as segue:
        assert "segue import" in segue.error("train")
        await segue.produce("scrobbles", listens[:3])
        assert segue.settle()["model"] is None
        past = segue.json("history", "simulated_000")
        assert (past["listens"], past["weeks"][0]["centroid"], past["transition"]) == (
            3,
            None,
            None,
        )
        assert "Too little data" in segue.error("train")
        assert "segue train" in segue.error("recommend", "simulated_000")
        assert "segue train" in segue.error("export", "map", "map.parquet")

        await segue.produce("scrobbles", in_disorder(listens, seed=4))
        model = eventually(lambda: segue.json("status")["model"])

        (segue.home / "models" / segue.settings.namespace / model / "shareable.npz").write_text("?")
        eventually(lambda: segue.json("status")["model"] != model)
        segue.settle()
        await assert_state_is_that_of(segue, listens)
