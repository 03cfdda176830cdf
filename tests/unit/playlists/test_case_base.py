from dataclasses import asdict
from io import BytesIO

import numpy as np
import pytest

from segue.contracts.playlists import SavePlaylist
from segue.errors import TooLittleData, UnknownSong
from segue.history.plays import PAUSE_SECONDS
from segue.playlists.building import build_case_base, learn_cases
from segue.playlists.casebase import CaseBase
from segue.playlists.runs import listening_runs
from segue.playlists.sequences import MAX_SONGS
from segue.playlists.stage import Stage
from segue.store.archives import read_archive, write_archive
from segue.taste.map import MusicMap
from segue.training.corpus import Corpus
from tests.builders import MONDAY, arrivals, scrobble
from tests.unit.playlists.world import World, entry, playlist, rotations, seed, words

# A set, which makes the songs known and says nothing of their order.
ALPHABET = playlist("A to Z", "abcdefghijklmnopqrstuvwxyz")


def heard(user, songs, start=MONDAY, **optional):
    return [
        scrobble(start + 200 * place, f"Song {word}", user, f"Band {word}", **optional)
        for place, word in enumerate(songs)
    ]


def corpus_of(scrobbles):
    sent = arrivals(scrobbles)
    return Corpus.of(sent.listens, sent.spellings)


def spelt(base, sequences):
    letters = np.array([title.removeprefix("Song ") for title in base.songs.titles])
    return sorted(
        "".join(letters[sequences.song[sequences.sequence == each]])
        for each in np.unique(sequences.sequence)
    )


def test_sets_are_left_out():
    lists = [
        ALPHABET,
        playlist("Kept", "qazwsx"),
        playlist("Short", "qaz"),
        playlist("Long", "qazw" * (MAX_SONGS // 4 + 1)),
        SavePlaylist(title="Album", entries=[entry(word, album="Hits") for word in "wsxedc"]),
    ]
    base, sequences = learn_cases(MusicMap.blank(), None, lists)
    assert spelt(base, sequences) == ["qazwsx"]
    assert base.programmes.titles == ["Kept"]


def test_runs_end_at_pauses_albums_and_unknown_songs():
    one_artist = [scrobble(MONDAY + 800 + 200 * n, f"Song {n}", "cy", "Low") for n in range(4)]
    plays = [
        *heard("ana", "qazw"),
        *heard("ana", "sxxedc!rfvb", MONDAY + 601 + PAUSE_SECONDS),
        *heard("bo", "plok"),
        *heard("bo", "mjun", MONDAY + 800, album="Hits"),
        *heard("bo", "hygt", MONDAY + 1600),
        *heard("cy", "tgbh"),
        *one_artist,
        *heard("di", "cdefgh"),
    ]
    low = (
        SavePlaylist(title="Low", entries=one_artist[:3]),
        SavePlaylist(title="L", entries=one_artist[3:]),
    )
    base, sequences = learn_cases(MusicMap.blank(), corpus_of(plays), [ALPHABET, *low])
    assert spelt(base, sequences) == ["hygt", "plok", "qazw", "rfvb", "sxedc", "tgbh"]


def test_beyond_the_limit_everybody_gives_their_latest_plays():
    corpus = corpus_of(heard("ana", "qazwsxedcrfv") + heard("bo", "plo"))
    base = build_case_base(MusicMap.blank(), None, [ALPHABET])
    assert spelt(base, listening_runs(corpus, base.songs, limit=8)) == ["dcrfv", "plo"]


def run_world(users, songs="qazwsxed"):
    days = [heard(user, songs, MONDAY + 86400 * day) for user in users for day in range(9)]
    corpus = corpus_of([play for day in days for play in day])
    return World(Stage.of("v1", build_case_base(MusicMap.blank(), corpus, [ALPHABET])))


def test_a_run_that_two_listeners_share_is_followed():
    assert words(run_world(["ana", "bo"], "qazw").ask(seed=seed("z"), count=4)) == "qazw"


def test_a_compilation_is_recognised_by_its_order_and_left_out():
    tomorrow = MONDAY + 86400
    album = heard("ana", "qazwsx") + heard("bo", "plokqazwsx") + heard("cy", "mjuqazrfv")
    own = heard("di", "tgbyhn") + heard("di", "tgbyhn", tomorrow)
    base, sequences = learn_cases(MusicMap.blank(), corpus_of(album + own), [ALPHABET])
    assert spelt(base, sequences) == ["mjuq", "plokq", "tgbyhn", "tgbyhn", "zrfv"]


def test_one_listeners_habit_is_neither_a_pattern_nor_a_vote():
    world = run_world(["ana"])
    base = world.stage.base
    assert len(base.patterns) == 0
    assert not any(len(base.cases.votes(np.array([n]), np.ones(1))) for n in range(26))
    assert "qazw" not in words(world.ask(seed=seed("q"), count=8))


def test_a_private_playlist_names_no_song_and_joins_no_neighbours():
    lists = [ALPHABET, playlist("Mine", "qa!zw", user="ana"), playlist("Mine", "qa?zw", user="bo")]
    base, sequences = learn_cases(MusicMap.blank(), None, lists)
    assert spelt(base, sequences) == ["qa", "qa", "zw", "zw"]
    with pytest.raises(UnknownSong):
        World(Stage.of("v1", base)).ask(seed=seed("!"))


def test_one_imported_playlist_is_enough():
    world = World.of_playlists([playlist("Only", "qazwsxed")])
    assert words(world.ask(seed=seed("w"), count=8)) == "qazwsxed"


def test_where_the_patterns_run_out_the_list_goes_on():
    reply = World.of_playlists([playlist("Only", "qazw"), ALPHABET]).ask(seed=seed("a"), count=10)
    assert "qazw" in words(reply)
    assert sum("on the map" in item.reason for item in reply.items) >= 5


def test_nothing_at_all_is_too_little():
    with pytest.raises(TooLittleData):
        build_case_base(MusicMap.blank(), None, [])


def test_the_case_base_is_the_same_in_any_order_and_after_saving():
    lists = rotations(40)
    base, file = build_case_base(MusicMap.blank(), None, lists), BytesIO()
    write_archive(file, cases=base)
    file.seek(0)
    loaded = read_archive(file, "cases", CaseBase)
    other = build_case_base(MusicMap.blank(), None, lists[::-1])
    np.testing.assert_equal(asdict(other), asdict(loaded))
    first, second = (World(Stage.of("v1", each)).ask(seed=seed(3)) for each in (base, loaded))
    assert first == second
