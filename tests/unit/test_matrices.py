from collections import Counter, defaultdict

import numpy as np
import pytest
from scipy.sparse import csr_array

from segue import matrices
from segue.discovery import sequences
from segue.discovery.ledger import Ledger, decay
from segue.history.calendar import WEEK
from segue.matrices import blocks, strongest, tally
from segue.taste.embedding import embed
from segue.taste.profile import MappedPlays

LISTENERS, ARTISTS, NOW = 12, 25, 40 * WEEK


@pytest.fixture
def ledger(monkeypatch):
    """Of random plays, with blocks so small that there are many."""
    monkeypatch.setattr(matrices, "_BLOCK", 70)
    rng = np.random.default_rng(0)
    listener = np.arange(LISTENERS).repeat(100)
    time = np.sort(rng.integers(NOW, size=(LISTENERS, 100))).ravel()
    artist = rng.integers(ARTISTS, size=len(time))
    return Ledger.of(MappedPlays(listener, time, artist, artist), ARTISTS, NOW)


def test_a_tally_keeps_empty_rows_and_leaves_out_unknown_columns():
    new_row, column = np.array([1, 0, 0, 0, 1, 1, 1], bool), np.array([2, 0, -1, 2, -1, 1, -1])
    expected = [[1, 0, 2], [0, 0, 0], [0, 1, 0], [0, 0, 0]]
    assert tally(new_row, column, 3).toarray().tolist() == expected


def test_the_strongest_of_each_row_come_first_and_the_earlier_in_a_tie():
    row, strength = np.array([1, 0, 1, 1, 0]), np.array([0.5, 0, 7, 0.5, 2])
    assert strongest(row, strength, 2).tolist() == [4, 1, 2, 0]


def test_blocks_never_split_a_run():
    assert list(blocks(np.array([0, 2, 3, 9]), 10, 3)) == [slice(0, 3), slice(3, 9), slice(9, 10)]


def test_a_ledger_knows_what_was_recent_at_earlier_times(ledger):
    plays = ledger.plays
    pairs = Counter(zip(plays.listener, plays.artist, strict=True))
    columns = ledger.listener, ledger.artist, ledger.count
    assert list(zip(*columns, strict=True)) == [(*pair, pairs[pair]) for pair in sorted(pairs)]
    for back, recent in enumerate(ledger.recent_before(13, weeks=6, steps=4), 1):
        age, expected = ledger.age - 6 * back, np.zeros((LISTENERS, ARTISTS))
        np.add.at(expected, (plays.listener, plays.artist), decay(age, 13) * (age >= 0))
        assert ledger.matrix(recent).toarray() == pytest.approx(expected, rel=1e-4)


def test_links_count_each_listener_as_one_at_most_and_need_two(ledger):
    listener, artist, lags = ledger.plays.listener, ledger.plays.artist, (-2, 1)
    made = defaultdict(Counter)
    for turn, lag in ((turn, lag) for turn in range(len(artist)) for lag in lags):
        if turn // 100 == (turn + lag) // 100 and artist[turn] != artist[turn + lag]:
            made[artist[turn], artist[turn + lag]][listener[turn]] += 1 / abs(lag)
    expected = np.zeros((ARTISTS, ARTISTS))
    for link, votes in made.items():
        expected[link] = (len(votes) > 1) * sum(1 - np.exp(-each) for each in votes.values())
    turns = sequences._Turns(listener, artist, np.ones(len(artist)), ARTISTS)
    links = turns.links(artist, ARTISTS, listener, lags)
    assert links.toarray() == pytest.approx(expected, rel=1e-5)


def test_listeners_who_all_play_the_same_still_give_a_map():
    for size in range(11, 70):
        points = embed(csr_array(np.ones((size, 81 - size), int)), 10)
        assert points.shape == (81 - size, 10)
        assert np.isfinite(points).all()
