"""The fast reader of records gives what the contract gives, scrobble by scrobble."""

import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from segue.catalogue.spellings import Spelling
from segue.contracts.scrobbles import Scrobble, parse_scrobbles
from segue.history.intake import Intake
from tests.builders import MONDAY, arrivals, scrobble

ODD = [None, "", " ", " Low ", "x" * 1001, "\ud800", 0, 1, 1.0, True, -1, 2**70, "1", "yes", [], {}]
TIMES = [MONDAY + 3601, MONDAY * 1000, MONDAY - 0.5, str(MONDAY), "2023-11-12T23:00:00.5-01:00"]
changes = st.dictionaries(
    st.sampled_from([*Scrobble.model_fields, "unknown"]),
    st.sampled_from([*ODD, *TIMES, float("nan"), "x" * 11_000]),
    max_size=2,
)
scrobbles = changes.map(lambda change: scrobble() | change)
whole = st.one_of(scrobbles, st.lists(scrobbles, max_size=3)).map(lambda v: json.dumps(v).encode())
records = st.one_of(
    whole,
    st.builds(lambda value, end: value[:end], whole, st.integers(-3, 3)),
    st.sampled_from([b"[" * 5000, b"\xff", json.dumps([scrobble()] * 1001).encode()]),
)


def by_the_contract(values):
    accepted, rejected = set(), []
    for place, value in enumerate(values):
        good, bad = parse_scrobbles(value, MONDAY)
        rejected += [(place, each) for each in bad]
        for each in good:
            spelling = Spelling(**each.model_dump(exclude={"user", "listened_at"}))
            accepted.add((each.user, each.listened_at, spelling, place))
    return accepted, rejected


@settings(max_examples=400)
@given(st.lists(st.lists(records, max_size=6), max_size=3))
def test_every_record_is_judged_as_the_contract_judges_it(batches):
    intake, spellings = Intake(), {}
    for values in batches:
        rejected = intake.read(values, 1000 * MONDAY + np.arange(len(values)))
        got = intake.arrivals()
        spellings |= got.spellings
        rows = zip(*(column.tolist() for column in got.listens.columns().values()), strict=True)
        accepted = {(got.names[i], time, spellings[s], at % 1000) for i, time, s, at in rows}
        assert (accepted, rejected) == by_the_contract(values)


def test_a_spelling_is_given_once_until_it_is_forgotten():
    intake, given = Intake(), []
    for turn in range(3):
        intake.add([Scrobble(**scrobble())], appended=1)
        given.append(list(intake.arrivals().spellings.values()))
        if turn:
            intake.forget_spellings()
    assert given == [[Spelling("Low", "Tide")], [], [Spelling("Low", "Tide")]]


def test_of_a_grouped_record_only_the_faulty_plays_are_refused():
    groups = [scrobble([MONDAY, 5, MONDAY + 70]), scrobble([MONDAY], artist=" ")]
    intake = Intake()
    rejected = intake.read_grouped(json.dumps(groups).encode(), 1000 * MONDAY)
    assert [each.reason for each in rejected] == ["too_old", "missing_field"]
    assert intake.arrivals().listens.time.tolist() == [MONDAY, MONDAY + 70]
    assert [each.reason for each in intake.read_grouped(b"[{}", 0)] == ["invalid"]


def test_names_whose_python_hashes_are_equal_stay_apart():
    twin = b"anna".decode("utf-16")
    assert hash(twin) == hash("anna")
    got = arrivals([scrobble(user=name, track=name) for name in (twin, "anna")])
    assert [got.names[each] for each in got.listens.listener.tolist()] == [twin, "anna"]
    assert [got.spellings[each].track for each in got.listens.spelling.tolist()] == [twin, "anna"]


def test_the_rejections_of_a_grouped_record_are_no_larger_than_it():
    value = json.dumps([scrobble([1] * 2000, artist="x" * 20_000)]).encode()
    (only,) = Intake().read_grouped(value, 1000 * MONDAY)
    assert len(only.value) < len(value)
