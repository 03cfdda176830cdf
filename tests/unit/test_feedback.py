import struct

from hypothesis import given
from hypothesis import strategies as st

from segue.catalogue.meanings import Meanings
from segue.catalogue.spellings import Spelling, spelling_id
from segue.contracts import edits
from segue.history import feedback
from segue.history.feedback import Feedback
from segue.history.listens import listener_id
from segue.ranking.preferences import describe
from segue.store.packing import pack_feedback, unpack_feedback
from tests.builders import MONDAY

WORDS = {"user": "ana", "artist": "Low", "track": "Words"}
users, artists = st.sampled_from(["ana", "bo"]), st.sampled_from(["Low", "LOW", "Can"])
music = {"user": users, "artist": artists, "track": st.sampled_from([None, "Words"])}
songs = st.lists(st.fixed_dictionaries({"artist": artists, "track": st.sampled_from("abc")}))
any_edit = st.one_of(
    *(st.builds(kind, **music) for kind in (edits.Love, edits.ClearRating, edits.Unblock)),
    st.builds(edits.Block, until=st.sampled_from([None, MONDAY]), **music),
    st.builds(edits.LeaveOut, user=users, artist=artists),
    st.builds(edits.Shown, user=users, items=songs),
    st.builds(edits.EraseListener, user=users),
)


def in_force(*sent, now=MONDAY):
    table, spellings = Feedback.of(sent)
    table = table.latest()
    table = table[table.kind != feedback.Kind.ERASURE].in_force(Meanings.resolve(spellings), now)
    return [(p.kind, p.track, p.stars) for p in describe(table, spellings, None)]


@given(st.lists(st.tuples(any_edit, st.integers(1, 6)), max_size=20), st.randoms())
def test_what_is_stored_depends_on_the_set_of_edits_alone(sent, random):
    deliveries, stored = sent * 2, {}
    random.shuffle(deliveries)
    bound, feedback.MAX_SHOWN = feedback.MAX_SHOWN, 3
    try:
        for each in deliveries:
            both = [unpack_feedback(stored), Feedback.of([each])[0]]
            stored = pack_feedback(Feedback.concatenate(both).latest())
        assert stored == pack_feedback(Feedback.of(sent)[0].latest())
    finally:
        feedback.MAX_SHOWN = bound


def test_the_latest_edit_wins_however_it_is_spelt():
    shouted = WORDS | {"artist": "LOW"}
    love, rate = (edits.Love(**WORDS), 1), (edits.Rate(stars=2, **shouted), 2)
    assert in_force(rate, love) == [("rating", "Words", 2)]
    assert in_force(love, rate, (edits.ClearRating(**WORDS), 3)) == []
    assert in_force(love, (edits.Dislike(**shouted), 1)) == [("rating", "Words", 5)]


def test_a_block_ends_by_its_date_or_by_unblocking_any_version():
    block = edits.Block(until=MONDAY + 1, **WORDS), 1
    assert in_force(block) == [("block", "Words", None)]
    assert in_force(block, now=MONDAY + 1) == []
    assert in_force(block, (edits.Unblock(**WORDS | {"track": "Words (Live)"}), 2)) == []
    assert in_force(block, (edits.Unblock(user="ana", artist="Low"), 2)) != []


def test_an_erasure_removes_all_before_it_and_nothing_after():
    erasure = edits.EraseListener(user="ana"), 2
    before = [(edits.Love(**WORDS), 1), (edits.Shown(user="ana", items=[WORDS]), 2)]
    assert len(Feedback.of([*before, erasure])[0].latest()) == 1
    assert in_force(erasure, (edits.Block(**WORDS), 3)) == [("block", "Words", None)]


def test_only_the_newest_of_what_was_shown_is_kept():
    lists = [
        (edits.Shown(user="ana", items=[WORDS | {"track": f"{n}/{m}"} for m in range(500)]), n)
        for n in range(1, 13)
    ]
    kept = Feedback.of([(edits.Love(**WORDS), 1), *lists])[0].latest()
    assert len(kept) == feedback.MAX_SHOWN + 1
    assert kept.appended[kept.kind == feedback.Kind.SHOWN].min() == 3


def test_the_stored_form_follows_its_published_definition():
    table, _ = Feedback.of([(edits.Rate(stars=4, user="ana", artist="Low"), 7)])
    packed = struct.pack("<BQIq", 2, spelling_id(Spelling("Low", "")), 4, 7)
    assert pack_feedback(table) == {listener_id("ana"): packed}
