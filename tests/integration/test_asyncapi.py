"""The published description of the topics, against what really travels on them."""

import json
import re

import pytest
import yaml
from jsonschema import Draft7Validator

from deploy import asyncapi
from segue.client import Client
from segue.contracts.edits import EDIT
from segue.contracts.scrobbles import Scrobble, to_records
from segue.contracts.topics import Topic
from tests.fuzz.messages import EDITS, FULL
from tests.instance import ROOT

DOCUMENT = yaml.safe_load(asyncapi.DOCUMENT.read_text())
USER = {"user": "simulated_002"}


def fits(schema, value):
    return Draft7Validator(schema | {"components": DOCUMENT["components"]}).is_valid(value)


def kinds(channel, value):
    """The channel's messages that the value could be. AsyncAPI allows one at most."""
    messages = DOCUMENT["channels"][channel]["messages"]
    return [name for name, message in messages.items() if fits(message["payload"], value)]


def replies_of(operation):
    references = DOCUMENT["operations"][operation]["reply"]["messages"]
    return [each["$ref"].rpartition("/")[2] for each in references]


def headers_fit(trait, record):
    headers = {name: value.decode() for name, value in record.headers}
    return fits(DOCUMENT["components"]["messageTraits"][trait]["headers"], headers)


def test_the_document_is_current():
    is_current = asyncapi.DOCUMENT.read_text() == asyncapi.text()
    assert is_current, "The contracts have changed: run `make asyncapi`, and commit the result."


def test_every_topic_of_the_kafka_page_is_a_channel():
    page = (ROOT / "docs" / "kafka.md").read_text()
    assert {topic for topic in Topic if f"`segue.{topic}`" in page} == DOCUMENT["channels"].keys()


def test_the_kafka_pages_messages_fit():
    shown = re.findall(r'^\{"(?:type|user)".*', (ROOT / "docs" / "kafka.md").read_text(), re.M)
    assert len(shown) >= 5
    for value in map(json.loads, shown):
        channels = ("edits", "requests", "training") if "type" in value else ("scrobbles",)
        assert sum(len(kinds(channel, value)) for channel in channels) == 1, value


def test_what_the_client_sends_fits():
    (record,) = to_records([Scrobble(**FULL)])
    assert kinds("scrobbles", json.loads(record)) == ["Scrobbles"]
    for edit in map(EDIT.validate_python, EDITS):
        assert kinds("edits", edit.model_dump(mode="json")) == [type(edit).__name__]


@pytest.mark.parametrize(
    ("channel", "value"),
    [
        ("scrobbles", FULL | {"listened_at": 1_700_000_000_000}),
        ("scrobbles", [FULL | {"artist": ""}]),
        ("edits", {"user": "ana"}),
        ("edits", {"type": "rate", "user": "ana", "artist": "Low", "stars": 6}),
        ("requests", {"type": "recommend", "user": "ana", "cuont": 3}),
        ("replies", {"error": {"code": "internal", "message": ""}}),
    ],
)
def test_a_faulty_message_does_not_fit(channel, value):
    assert kinds(channel, value) == []


@pytest.mark.parametrize(
    ("request_", "reply"),
    [
        ({"type": "recommend", "deadline": 4_000_000_000, **USER}, "Recommendations"),
        ({"type": "playlist", **USER}, "Playlist"),
        ({"type": "history", **USER}, "History"),
        ({"type": "portrait", **USER}, "Portrait"),
        ({"type": "preferences", **USER}, "Preferences"),
        ({"type": "programmes"}, "SavedProgrammes"),
        ({"type": "history", "user": "nobody"}, "Failure"),
    ],
)
async def test_real_replies_fit(segue, request_, reply):
    assert len(kinds("requests", request_)) == 1
    assert kinds("replies", await segue.ask(request_)) == [reply]
    assert reply in replies_of("answer")


async def test_a_real_order_and_its_reply_fit_with_their_headers(segue):
    async with Client(segue.settings) as client:
        await client.use_model((await client.history(**USER)).model)
    order, reply = (await segue.read("training"))[-1], (await segue.read("replies"))[-1]
    assert kinds("training", json.loads(order.value)) == ["UseModel"]
    assert kinds("replies", json.loads(reply.value)) == ["Trained"]
    assert "Trained" in replies_of("train")
    assert headers_fit("request", order)
    assert headers_fit("reply", reply)
    assert not headers_fit("request", reply)


async def test_a_real_dead_letter_fits(segue):
    await segue.produce("scrobbles", [b"{"])
    segue.settle()
    letter = (await segue.read("dead-letters"))[-1]
    assert kinds("dead-letters", json.loads(letter.value)) == ["DeadLetter"]
