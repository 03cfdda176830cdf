import json
import time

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
