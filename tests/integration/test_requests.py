import asyncio
import time

import pytest
from aiokafka.admin import NewTopic

from segue.client import Client
from segue.errors import BadRequest, DeadlineExceeded, Unavailable, UnknownSong, UnknownUser
from segue.streams.kafka import Kafka
from segue.streams.topics import ensure_topics
from tests.builders import scrobble
from tests.instance import eventually, get

REQUEST = {"type": "recommend", "user": "simulated_002", "count": 20}


async def test_a_plain_kafka_client_gets_what_the_command_prints(segue):
    segue.settle()
    reply = await segue.ask(REQUEST)
    assert reply == segue.json("recommend", "simulated_002")
    assert reply["ok"]
    assert [sorted(item) for item in reply["items"]] == [
        ["artist", "reason", "score", "track"]
    ] * 20


async def test_springs_headers_and_a_callers_own_topic_work(segue):
    async with Kafka(segue.settings).admin() as admin:
        await admin.create_topics([NewTopic(segue.topic("replies.spring"), 8, 1)])
    names, partition = (
        ("kafka_replyTopic", "kafka_correlationId"),
        ("kafka_replyPartition", bytes(4)),
    )
    for _ in range(3):
        assert (await segue.ask(REQUEST, names, "replies.spring", [partition]))["ok"]


@pytest.mark.parametrize(
    ("request_", "code", "says"),
    [
        (b"recommend me something", "bad_request", "JSON"),
        ({"type": "dance"}, "bad_request", "recommend"),
        ({"type": "recommend"}, "bad_request", "user"),
        (REQUEST | {"count": 0}, "bad_request", "count"),
        (REQUEST | {"cuont": 3}, "bad_request", "cuont"),
        (REQUEST | {"strategy": "luck"}, "bad_request", "transition"),
        (REQUEST | {"user": "nobody"}, "unknown_user", "segue import"),
        ({"type": "recommend", "like": ["Ambre Horns - ?"]}, "unknown_song", "Amber Horns"),
    ],
)
async def test_a_bad_request_gets_an_error_reply(segue, request_, code, says):
    reply = await segue.ask(request_)
    assert (reply["ok"], reply["error"]["code"]) == (False, code)
    assert says in reply["error"]["message"]


async def test_a_request_past_its_deadline_is_dropped_and_counted(segue):
    def expired():
        return segue.metric("recommender", "segue_requests_total", outcome="expired")

    before, now = expired(), time.time()
    headers = [("reply_to", segue.topic("replies").encode()), ("correlation_id", b"late")]
    await segue.produce("requests", [REQUEST | {"deadline": now - 1}], headers=headers)
    await segue.produce("requests", [REQUEST], headers=headers, timestamp_ms=int(now - 31) * 1000)

    eventually(lambda: expired() == before + 2)
    assert all(headers[1] not in record.headers for record in await segue.read("replies"))


async def test_one_scrobble_changes_the_week_and_the_next_answer(segue):
    past, answer = (segue.json(command, "simulated_011") for command in ("history", "recommend"))
    first, week = answer["items"][0], past["weeks"][-1]

    await segue.produce(
        "scrobbles", [scrobble(week["start"], first["track"], "simulated_011", first["artist"])]
    )
    segue.settle()

    new_past, new_answer = (
        segue.json(command, "simulated_011") for command in ("history", "recommend")
    )
    assert new_past["weeks"][:-1] == past["weeks"][:-1]
    assert new_past["weeks"][-1]["plays"] == week["plays"] + 1
    assert new_past["weeks"][-1]["centroid"] != week["centroid"]
    assert first["artist"] not in [item["artist"] for item in new_answer["items"]]
    assert new_answer["model"] == answer["model"]


async def test_every_request_is_answered_while_a_new_model_takes_over(segue):
    async with Client(segue.settings) as client:
        models = [(await client.recommend("simulated_003")).model]
        training = asyncio.create_task(client.train())
        while not training.done():
            models.append((await client.recommend("simulated_003")).model)
        models.append((await client.recommend("simulated_003")).model)
    assert models == sorted(models)
    assert models[0] < models[-1] == training.result().model


async def test_the_client_matches_replies_to_callers_and_raises_typed_errors(segue):
    users = [f"simulated_{n:03}" for n in range(40)]
    async with Client(segue.settings) as client:
        assert [each.user for each in await asyncio.gather(*map(client.history, users))] == users
        with pytest.raises(UnknownUser):
            await client.recommend("nobody")
        with pytest.raises(UnknownSong):
            await client.recommend(like=["No - Such"])
        with pytest.raises(BadRequest, match="count"):
            await client.recommend("simulated_000", count=10**6)


async def test_the_client_fails_in_time_where_nobody_serves(beside):
    settings = beside().settings
    with pytest.raises(Unavailable, match="SEGUE_NAMESPACE"):
        await Client(settings).__aenter__()
    await ensure_topics(settings)
    async with Client(settings) as client:
        with pytest.raises(DeadlineExceeded):
            await client.recommend("ana", timeout=0.5)


def test_every_service_has_metrics_and_health(segue):
    services = [each for each in segue.settle()["processes"] if each["metrics"]]
    assert len(services) == 7
    for each in services:
        assert "segue_records_total" in get(each["metrics"])
        for path in ("healthz", "readyz"):
            assert get(each["metrics"].replace("metrics", path)) == "ok\n"
