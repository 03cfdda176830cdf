import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from segue.catalogue.meanings import Meanings
from segue.contracts.edits import DeleteListen, EraseListener
from segue.history.calendar import WEEK, week_of
from segue.history.horizon import count_before, without_recounts
from segue.history.listens import Listens
from segue.history.plays import count_plays, starts_listening, weekly_charts
from segue.history.tombstones import Tombstones, surviving
from segue.store.packing import pack_listens, unpack_listens
from tests.builders import MONDAY, arrivals, long_history, scrobble

THIS_WEEK = int(week_of(np.array(MONDAY)))
NONE = Tombstones.of([])
histories = st.lists(
    st.builds(
        lambda week, second, track, user, skipped: scrobble(
            MONDAY + week * WEEK + second, track, user, skipped=skipped
        ),
        st.integers(-2, 1),
        st.integers(800, 1100),
        st.sampled_from(["Tide", "Tide (Remastered)", "Words"]),
        st.sampled_from(["ana", "bo"]),
        st.sampled_from([None, None, True]),
    ),
    max_size=40,
)


def read(scrobbles):
    got = arrivals(scrobbles)
    return got.listens.distinct(), Meanings.resolve(got.spellings)


def rows(table):
    return list(zip(*(column.tolist() for column in table.columns().values()), strict=True))


@given(histories)
def test_weekly_counts_are_kept_and_later_listens_are_untouched(scrobbles):
    listens, meanings = read(scrobbles)
    counted = unpack_listens(pack_listens(count_before(THIS_WEEK, listens, meanings, NONE)))

    assert rows(weekly_charts(counted, meanings)) == rows(weekly_charts(listens, meanings))
    assert rows(counted[~counted.counted]) == rows(listens[listens.time >= MONDAY])
    assert rows(count_before(THIS_WEEK, counted, meanings, NONE)) == rows(counted)
    old = count_plays(counted[counted.counted], meanings)
    assert starts_listening(old.listener, old.time).all()


@given(histories, st.data())
def test_listens_that_are_sent_again_are_not_counted_twice(scrobbles, data):
    listens, meanings = read(scrobbles)
    stored = count_before(THIS_WEEK, listens, meanings, NONE)
    cut = data.draw(st.integers(0, len(listens)))
    for again in (listens[:cut], listens[cut:], listens):
        merged = Listens.concatenate([stored, again]).distinct()
        stored = without_recounts(stored, merged, meanings)
        assert rows(weekly_charts(stored, meanings)) == rows(weekly_charts(listens, meanings))


def test_a_track_that_is_played_all_week_keeps_its_count():
    listens, meanings = read([scrobble(MONDAY - WEEK + 70 * n) for n in range(WEEK // 70)])
    counted = count_before(THIS_WEEK, listens, meanings, NONE)
    assert weekly_charts(counted, meanings).plays.tolist() == [len(listens)]


def test_counts_take_less_than_half_the_room(simulation):
    listens, meanings = read(long_history(simulation))
    tables = listens, count_before(THIS_WEEK, listens, meanings, NONE)
    before, after = (sum(map(len, *map(dict.values, pack_listens(it).values()))) for it in tables)
    assert after < before / 2


def five_counted_plays():
    listens, meanings = read([scrobble(MONDAY - WEEK + 300 * n) for n in range(5)])
    return count_before(THIS_WEEK, listens, meanings, NONE), meanings


def test_a_deletion_takes_one_counted_play_however_often_they_are_counted_again():
    listens, meanings = five_counted_plays()
    deleted = Tombstones.of([(DeleteListen(**scrobble(int(listens.time[0]))), 2)])
    for _ in range(3):
        listens = count_before(THIS_WEEK, surviving(listens, deleted), meanings, deleted)
    assert len(listens) == 4


def test_an_export_that_is_imported_after_an_erasure_is_kept():
    listens, _ = five_counted_plays()
    again = arrivals([scrobble(time) for time in listens.time.tolist()], appended=3).listens
    erased = Tombstones.of([(EraseListener(user="ana"), 2)])
    assert len(surviving(Listens.concatenate([listens, again]).distinct(), erased)) == 5


def test_a_late_play_displaces_the_counted_one_that_it_would_repeat():
    listens, meanings = five_counted_plays()
    merged = Listens.concatenate([listens, read([scrobble(int(listens.time[0]) + 30)])[0]])
    kept = without_recounts(listens, merged.distinct(), meanings)
    assert weekly_charts(kept, meanings).plays.tolist() == [5]
