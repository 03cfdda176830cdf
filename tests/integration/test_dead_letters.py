import asyncio
import json
import re
import time

from segue.contracts.scrobbles import CLOCK_TOLERANCE
from tests.builders import MONDAY, scrobble


async def letters_for(segue, sent):
    segue.settle()
    letters = [json.loads(record.value) for record in await segue.read("dead-letters")]
    by_source = {(each["topic"], each["partition"], each["offset"]): each for each in letters}
    return [by_source.get((each.topic, each.partition, each.offset)) for each in sent]


async def test_bad_records_are_set_aside_and_their_neighbours_stored(segue):
    def good(n):
        return scrobble(MONDAY + 100 * n, user="neighbour")

    reasons = [
        (good(0), None),
        (b'{"user": "neighbour", ', "malformed_json"),
        (b"\xff\xfe", "malformed_json"),
        (None, "malformed_json"),
        ({"user": "neighbour", "listened_at": MONDAY, "track": "Tide"}, "missing_field"),
        ([good(1), good(9) | {"listened_at": MONDAY * 1000}, good(2)], "milliseconds"),
        (good(9) | {"listened_at": int(time.time()) + 86_400}, "future"),
        (good(9) | {"track": "x" * 900_000}, "too_large"),
        ([good(9)] * 1001, "too_large"),
        (good(3), None),
    ]
    before = segue.settle()["dead_letters"]

    sent = await segue.produce("scrobbles", [value for value, _ in reasons], partition=0)

    letters = await letters_for(segue, sent)
    assert [each and each["reason"] for each in letters] == [reason for _, reason in reasons]
    assert "artist" in letters[4]["detail"]
    assert letters[7]["size"] > 900_000 > 5000 > len(letters[7]["value"])
    assert segue.json("history", "neighbour")["listens"] == 4
    assert segue.json("status")["dead_letters"] == before + 8
    assert segue.metric("centroids", "segue_dead_letters_total", reason="milliseconds") == 1


async def test_no_other_topic_is_stopped_by_a_bad_record(segue):
    erasure_of_a_track = {"type": "erase_listener", "user": "simulated_000", "track": "Tide"}
    sent = [
        *await segue.produce("edits", [erasure_of_a_track, b"{"]),
        *await segue.produce("history-changed", [{"listeners": [2**70]}, None]),
        *await segue.produce("transitions-changed", [b"\xff"]),
    ]
    assert all(await letters_for(segue, sent))
    assert segue.json("history", "simulated_000")["listens"] > 0


async def test_a_reply_goes_to_no_topic_but_a_reply_topic(segue):
    request = {"type": "history", "user": "simulated_000"}
    headers = [("reply_to", segue.topic("scrobbles").encode())]
    sent = [
        *await segue.produce("requests", [request], headers=headers, partition=0),
        *await segue.produce("requests", [request], partition=0),
    ]
    await segue.ask(request)
    assert [each["reason"] for each in await letters_for(segue, sent)] == ["bad_reply_to"] * 2


async def test_letters_are_listed_once_and_replayed_when_mended(segue, tmp_path):
    def too_old(user, n):
        return scrobble(n, user=user)

    grouped = [scrobble(MONDAY, user="mended") | {"listened_at": [3, 4]}]
    await segue.produce("scrobbles", [[too_old("mended", 1), too_old("mended", 2)]])
    await segue.produce("scrobbles", [too_old("mended, then erased", 1)])
    await segue.produce("imports", [grouped])
    await segue.produce("edits", [{"type": "erase_listener", "user": "mended, then erased"}])
    segue.settle()
    await segue.produce("dead-letters", [(await segue.read("dead-letters"))[-1].value])

    listed = segue.json("dead-letters", "--reason", "too_old")
    assert listed["reasons"] == {"too_old": 4}
    assert "listened_at" in segue.run("dead-letters", "-n", 1)
    assert segue.json("dead-letters", "replay", "--reason", "too_old") == {
        "sent": 0,
        "left": {"too_old": 5},
    }

    for letter in listed["letters"]:
        letter["value"] = re.sub(r"(\d)", r"1700000\g<1>00", letter["value"])
    listed["letters"].append(listed["letters"][0] | {"topic": segue.topic("edits")})
    (tmp_path / "mended.json").write_text(json.dumps(listed))
    for _ in range(2):
        report = segue.json("dead-letters", "replay", tmp_path / "mended.json")
        assert report == {"sent": 4, "left": {"deleted": 1, "not_a_scrobble": 1}}
    assert segue.json("history", "mended")["listens"] == 4
    assert "no listens" in segue.error("history", "mended, then erased")


async def test_a_listen_from_a_fast_clock_is_replayed_once_its_time_has_come(segue):
    due = int(time.time()) + 3
    sent = await segue.produce("scrobbles", [scrobble(due + CLOCK_TOLERANCE, user="fast clock")])
    assert (await letters_for(segue, sent))[0]["reason"] == "future"
    await asyncio.sleep(due + 1 - time.time())
    assert segue.json("dead-letters", "replay", "--reason", "future")["sent"] == 1
    assert segue.json("history", "fast clock")["listens"] == 1
