import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.contracts.scrobbles import MAX_RECORD_BYTES, Scrobble, parse_scrobbles, to_records
from tests.builders import MONDAY, scrobble


def parse(value):
    return parse_scrobbles(json.dumps(value).encode(), now=MONDAY)


@pytest.mark.parametrize(
    "time",
    [MONDAY, MONDAY + 0.7, str(MONDAY), "2023-11-13T00:00:00Z", "2023-11-13t05:30:00.2+05:30"],
)
def test_times_are_seconds_or_rfc_3339(time):
    (only,), rejected = parse(scrobble(time))
    assert (only.listened_at, rejected) == (MONDAY, [])


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (scrobble(MONDAY * 1000), "milliseconds"),
        (scrobble(MONDAY + 86_400), "future"),
        (scrobble(0), "too_old"),
        (scrobble("2023-11-13T00:00:00"), "bad_time"),
        (scrobble(True), "bad_time"),
        (scrobble(artist=" "), "missing_field"),
        (scrobble(artist=None), "missing_field"),
        ({"user": "ana"}, "missing_field"),
        (scrobble(artist=["Low"]), "invalid"),
        (scrobble(track="x" * 1001), "too_large"),
        (scrobble(padding="x" * 40_000), "too_large"),
        (7, "invalid"),
    ],
)
def test_a_bad_scrobble_is_rejected_and_its_neighbours_kept(bad, reason):
    good, (rejection,) = parse([scrobble(track="a"), bad, scrobble(track="b")])
    assert [each.track for each in good] == ["a", "b"]
    assert rejection.reason == reason
    assert parse(bad)[1][0].reason == reason


def test_a_faulty_optional_field_does_not_cost_the_listen():
    (only,), _ = parse(scrobble(track=1979, album="", duration="long", skipped=[], mood="blue"))
    assert (only.track, only.album, only.duration, only.skipped) == ("1979", None, None, None)


def test_a_record_holds_a_thousand_at_most():
    assert len(parse([scrobble()] * 1000)[0]) == 1000
    good, (rejection,) = parse([scrobble()] * 1001)
    assert (good, rejection.reason) == ([], "too_large")


def test_records_are_cut_to_fit():
    scrobbles = [Scrobble(**scrobble(MONDAY - i, "é" * 900)) for i in range(1500)]
    records = list(to_records(scrobbles))
    assert max(map(len, records)) <= MAX_RECORD_BYTES
    assert [each for r in records for each in parse_scrobbles(r, MONDAY)[0]] == scrobbles


anything = st.recursive(st.none() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=4)


@given(
    st.binary()
    | st.fixed_dictionaries(dict.fromkeys(scrobble(), anything)).map(json.dumps).map(str.encode)
)
def test_no_record_makes_the_parser_raise(value):
    good, rejected = parse_scrobbles(value, MONDAY)
    assert good or rejected or json.loads(value) == []
