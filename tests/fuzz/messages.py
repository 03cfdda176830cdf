"""Kafka's records, as far as the bytes that are stored. An exception there stops a partition."""

import json
import re

import numpy as np
from pydantic import ValidationError
from pydantic_core import from_json, to_json

from segue.catalogue.meanings import Meanings
from segue.catalogue.spellings import Spelling, spelling_id
from segue.contracts.edits import EDIT
from segue.contracts.playlists import SavePlaylist
from segue.contracts.queries import QUERY
from segue.contracts.requests import ORDER
from segue.contracts.scrobbles import MAX_SCROBBLES_A_RECORD, Rejection, Scrobble, parse_scrobbles
from segue.errors import BadRequest
from segue.history.feedback import Feedback
from segue.history.intake import Intake
from segue.history.listens import Listens
from segue.history.playlists import Label, PlaylistEdits, edition_of
from segue.history.plays import weekly_charts
from segue.history.tombstones import Tombstones
from segue.store import packing
from segue.streams.bundles import Record
from segue.streams.replies import ReturnAddress
from segue_centroids.merging import scope_of
from tests.builders import scrobble
from tests.fuzz.target import target
from tests.unit.reading import T

APPENDED = 1000 * T
MBID = "0b0c2a5e-7d1f-4c3a-9e55-0123456789ab"
FULL = scrobble(T, album="Sea", duration=215.5, track_mbid=MBID, track_id="7", skipped=False)
SONG = {"artist": "Low", "track": "Tide"}
EDITS = [
    {"user": "ana", "type": kind, **fields}
    for kind, fields in {
        "delete_listen": SONG | {"listened_at": T},
        "erase_listener": {},
        "love": SONG,
        "dislike": {"artist": "Low"},
        "rate": SONG | {"stars": 4},
        "clear_rating": SONG,
        "block": SONG | {"until": "2031-05-17T00:00:00Z"},
        "unblock": {"artist": "Low"},
        "leave_out": {"artist": "Low"},
        "put_back": {"artist": "Low"},
        "shown": {"items": [SONG, SONG | {"track": "Ebb", "score": 0.5}]},
        "save_playlist": {"title": "Mix", "entries": [SONG | {"album": "Sea"}], "origin": "a"},
        "delete_playlist": {"title": "Mix"},
    }.items()
]


@target(FULL, [scrobble("2023-11-14T22:13:20Z"), FULL, scrobble(T - 9, 1979)], examples=600)
def scrobbles(value):
    good, bad = parse_scrobbles(value, T)
    assert len(good) + len(bad) == _items_in(value)
    check_letters(bad)
    # Between sound records, which must not suffer.
    intake, neighbour = Intake(), to_json(scrobble(user="bo"))
    rejected = intake.read([neighbour, value, neighbour], np.full(3, APPENDED))
    if not rejected and [each.reason for each in bad] == ["malformed_json"]:
        # The intake does not look into the fields that it ignores.
        good, bad = parse_scrobbles(to_json(_known_fields(value)), T)
    assert rejected == [(1, each) for each in bad]
    assert stored(intake) == meant(good + parse_scrobbles(neighbour, T)[0])


@target([FULL | {"listened_at": [T, T - 300]}, scrobble([T - 5], 1979, "bo")], examples=400)
def imports(value):
    intake = Intake()
    rejected = intake.read_grouped(value, APPENDED)
    check_letters(rejected)
    if [each.value for each in rejected] == [value]:
        assert not len(intake)
        return
    groups = _known_fields(value)
    plays = [group | {"listened_at": time} for group in groups for time in group["listened_at"]]
    refused = [time for each in rejected for time in from_json(each.value)["listened_at"]]
    assert len(intake) + len(refused) == len(plays)
    # A group may be larger than a scrobble, since its names are cut to size already.
    verdicts = [parse_scrobbles(to_json(each), T) for each in plays]
    if not any(why.reason == "too_large" for _, bad in verdicts for why in bad):
        assert stored(intake) == meant(each for good, _ in verdicts for each in good)


@target(*EDITS, examples=600)
def edits(value):
    if (edit := _parsed(EDIT, value)) is None:
        return
    sent = [(edit, APPENDED)]
    feedback, spellings = Feedback.of(sent)
    feedback = feedback.latest()
    _assert_equal(packing.unpack_feedback(packing.pack_feedback(feedback)), feedback)
    _meanings(spellings)

    stones = Tombstones.of(sent).latest()
    _assert_equal(packing.unpack_tombstones(packing.pack_tombstones(stones)), stones)
    assert len(scope_of(Listens.empty(), stones)) == len(stones)

    playlists = PlaylistEdits.of(sent)
    for edition, saved in playlists.editions.items():
        assert edition_of(SavePlaylist.model_validate_json(saved)) == edition
    for labels in playlists.labels.values():
        assert all(Label(*from_json(to_json(each))) == each for each in labels.values())
    assert len(feedback) or len(stones) or playlists.labels or edit.items == []


@target(
    {"type": "recommend", "user": "ana", "count": 5, "adventure": 0.5, "deadline": T},
    {"type": "recommend", "like": ["Low - Tide", SONG], "history_until": T, "tags": ["folk"]},
    {"type": "playlist", "seed": SONG, "to": "Low - Ebb", "deadline": "2031-05-17T00:00:00Z"},
    {"type": "playlist", "user": "ana", "rules": [{"field": "play_count", "op": ">", "value": 1}]},
    {"type": "preferences", "user": "ana", "offset": 0},
    {"type": "use_model", "model": "v000002"},
)
def requests(value):
    for kind in (QUERY, ORDER):
        if (request := _parsed(kind, value)) and request.deadline:
            assert isinstance(request.deadline.timestamp(), float)


@target(
    "reply_to=segue.replies\ncorrelation_id=1\n",
    b"kafka_replyTopic=segue.replies.a\nkafka_replyPartition=\0\0\0\1\nkafka_correlationId=\xff\n",
)
def return_addresses(text):
    """A line is a header, which has no value without a "="."""
    lines = (line.partition(b"=") for line in text.split(b"\n"))
    headers = [(name.decode(errors="replace"), it if has else None) for name, has, it in lines]
    try:
        address = ReturnAddress.of(Record("", 0, 0, APPENDED, b"", headers), "segue.replies")
    except BadRequest:
        return
    assert re.fullmatch(r"segue\.replies[A-Za-z0-9._-]{0,236}", address.topic)
    assert address.partition is None or address.partition >= 0
    assert all(each in headers and len(each[1]) <= 1024 for each in address.headers)


def stored(intake):
    """What the intake holds, after a way through the stored format."""
    got = intake.arrivals()
    listens = got.listens.distinct()
    _assert_equal(packing.unpack_listens(packing.pack_listens(listens)), listens)
    assert weekly_charts(listens, _meanings(got.spellings)).plays.sum() <= len(listens)
    rows = zip(*(column.tolist() for column in listens.columns().values()), strict=True)
    return {(got.names[user], time, got.spellings[spelling]) for user, time, spelling, _ in rows}


def meant(scrobbles):
    return {
        (each.user, each.listened_at, Spelling(**each.model_dump(exclude={"user", "listened_at"})))
        for each in scrobbles
    }


def check_letters(rejections):
    for each in rejections:
        assert re.fullmatch("[a-z_]+", each.reason)
        assert 0 < len(each.detail.encode()) <= 2000


def _parsed(kind, value):
    """None for what is refused with a reason. What is taken can be passed on as it is."""
    try:
        message = kind.validate_json(value)
    except ValidationError as error:
        check_letters([Rejection.of(error, value)])
        return None
    assert kind.validate_json(to_json(message)).model_dump() == message.model_dump()
    return message


def _meanings(spellings):
    for number, spelling in spellings.items():
        assert spelling_id(Spelling.decode(spelling.encode())) == number
    return Meanings.resolve(spellings)


def _items_in(value):
    try:
        parsed = from_json(value)
    except ValueError:
        return 1
    return len(parsed) if isinstance(parsed, list) and len(parsed) <= MAX_SCROBBLES_A_RECORD else 1


def _known_fields(value):
    return json.loads(
        value.decode(errors="replace"),
        parse_int=lambda digits: int(digits[:400]),  # Python refuses thousands of digits
        object_hook=lambda it: {name: it[name] for name in it.keys() & Scrobble.model_fields},
    )


def _assert_equal(one, other):
    for name, column in one.columns().items():
        assert column.tolist() == other.columns()[name].tolist()
