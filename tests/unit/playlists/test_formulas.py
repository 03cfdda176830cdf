"""The array code against the formulas, written out plainly."""

from collections import defaultdict
from math import prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from segue.playlists.patterns import ALPHA, BETA, THETA, Patterns, coherence
from segue.playlists.sequences import Sequences
from segue.playlists.variety import GAMMA_ARTIST, GAMMA_SONG, variety

SONGS = st.lists(st.integers(0, 4), min_size=1, max_size=12)
# Each list with its source.
LISTS = st.lists(st.tuples(st.integers(0, 3), SONGS), min_size=1, max_size=8).map(sorted)


def table(lists):
    rows = [(n, source, song, 0) for n, (source, songs) in enumerate(lists) for song in songs]
    return Sequences(*np.array(rows).T)


def runs_of(songs):
    for length in range(2, THETA + 1):
        for start in range(len(songs) - length + 1):
            yield start, tuple(songs[start : start + length])


def phi_of(lists):
    sources = defaultdict(set)
    for source, songs in lists:
        for _, run in runs_of(songs):
            sources[run].add(source)
    return {run: len(each) for run, each in sources.items()}


@settings(deadline=None)
@given(LISTS, SONGS, st.booleans(), st.booleans())
def test_a_song_gains_by_the_patterns_that_it_completes(lists, draft, forward, public):
    sequences, phi = table(lists), phi_of(lists)
    found = Patterns.find(sequences, np.full(len(sequences), public)).completed(draft, forward)
    for song in range(5):
        grown = [*draft, song] if forward else [song, *draft]
        gain = sum(
            ALPHA ** (THETA - len(run)) * phi[run]
            for start, run in runs_of(grown)
            if start == (len(grown) - len(run) if forward else 0)
            and phi.get(run, 0) >= (1 if public and len(run) == 2 else 2)
        )
        assert found.at(np.array([song]))[0] == pytest.approx(gain)


@settings(deadline=None)
@given(LISTS)
def test_coherence_sums_the_relevance_of_the_patterns_around_the_seed(lists):
    phi = phi_of(lists)

    def relevance(run, seed):
        psi = sum(phi.get((*run[:seed], song, *run[seed + 1 :]), 0) for song in range(5))
        return phi[run] * ALPHA ** (THETA - len(run)) / psi**BETA

    expected = [
        sum(
            relevance(run, place - start)
            for start, run in runs_of(songs)
            if start <= place < start + len(run) and phi[run] >= 2
        )
        for _, songs in lists
        for place in range(len(songs))
    ]
    assert coherence(table(lists)) == pytest.approx(expected)


@settings(deadline=None)
@given(st.lists(st.lists(st.integers(0, 90), min_size=1, max_size=50), min_size=1, max_size=4))
def test_variety_is_the_product_over_repeats(lists):
    def factor(values, gamma):
        later = (values[place + 1 :] for place in range(len(values)))
        return prod(
            min(rest.index(value) + 1, gamma) / gamma
            for value, rest in zip(values, later, strict=True)
            if value in rest
        )

    rows = table([(0, songs) for songs in lists])
    expected = [
        factor(songs, GAMMA_SONG) * factor([song // 2 for song in songs], GAMMA_ARTIST)
        for songs in lists
    ]
    assert variety(rows.sequence, rows.song, rows.song // 2) == pytest.approx(
        expected, abs=0, rel=1e-6
    )
