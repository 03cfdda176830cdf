import io
from types import SimpleNamespace
from uuid import UUID

import numpy as np
import pytest

from segue.catalogue.imported import Imported
from segue.catalogue.resolution import artist_key, track_key
from segue.contracts.playlists import SavePlaylist
from segue.contracts.requests import Recommend
from segue.contracts.scrobbles import Scrobble
from segue.history.intake import Intake
from segue.playlists.fine_map import gather_songs
from segue.ranking.filters import Filter
from segue.ranking.listener import Listener
from segue.ranking.repertoire import Repertoire
from segue.store.archives import read_archive, write_archive
from segue.taste.map import MusicMap
from segue.training.corpus import Corpus
from segue.training.maps import learn_map

T, ID, BAND = 1_700_000_000, str(UUID(int=1)), str(UUID(int=2))


def learned(*plays):
    """Five listeners play Tide among others, and only the first sends its ids."""
    usual = [(n, "The Sailors", "Tide", None if n else ID) for n in range(5)]
    others = [(n, "Low", f"No. {k}", None) for n in range(5) for k in range(30) if (n + k) % 4]
    intake = Intake()
    for place, (user, artist, track, mbid) in enumerate([*usual, *others, *plays]):
        ids = {"track_mbid": mbid, "artist_mbid": BAND if mbid and "Sailors" in artist else None}
        names = {"user": str(user), "artist": artist, "track": track}
        intake.add([Scrobble(listened_at=T + place * 100, **names, **ids)], 0)
    arrivals = intake.arrivals()
    write_archive(
        file := io.BytesIO(), map=learn_map(Corpus.of(arrivals.listens, arrivals.spellings), 2)
    )
    file.seek(0)
    return read_archive(file, "map", MusicMap)


def is_tide(music_map, artist, title):
    keys = np.array([track_key(artist, title), track_key("The Sailors", "Tide")], np.uint64)
    repertoire = Repertoire.of(music_map, np.zeros(len(music_map.titles)), Imported())
    one, tide = music_map.tracks(keys).tolist()
    assert repertoire.tracks(keys).tolist() == [one, tide]
    assert repertoire.name(tide) == "The Sailors - Tide"
    return one == tide


@pytest.mark.parametrize(
    ("artist", "title", "ids", "joined"),
    [
        ("The Sailors", "Tyde", [ID], True),
        ("Sailors", "Tide", [ID], True),
        ("The Sailors", "Marea", [ID, ID, None], True),
        ("The Sailors", "Marea", [ID], False),
        ("The Sailors", "Tyde", [ID, None, None], False),
        ("The Sailors", "Tyde", [None], False),
        ("The Sailors", "Tide II", [ID], False),
        ("The Sailors", "Tide (Live)", [ID, ID], False),
        ("Low", "Tide", [ID, ID], False),
    ],
)
def test_an_id_joins_names_only_on_good_evidence(artist, title, ids, joined):
    music_map = learned(*((10 + n, artist, title, each) for n, each in enumerate(ids)))
    assert is_tide(music_map, artist, title) == joined


def test_an_artists_other_name_is_found_and_counts_for_them():
    music_map = learned((10, "Sailors", "Tide", ID))
    (artist,) = music_map.artists(np.array([artist_key("Sailors")], np.uint64))
    assert music_map.artist_names[artist] == "The Sailors"
    assert music_map.track_listeners[music_map.titles.index("Tide")] == 6


def test_an_artist_is_not_named_after_a_collaboration():
    music_map = learned(*((n, "Low feat. Bo", "Duet", None) for n in range(9)))
    assert sorted(music_map.artist_names) == ["Low", "The Sailors"]


@pytest.mark.parametrize("other_name", ["Sailors", "The Sailors - Tyde"])
def test_what_is_barred_under_another_name_is_not_offered(other_name):
    music_map = learned((10, "Sailors", "Tide", ID), (11, "The Sailors", "Tyde", ID))
    repertoire = Repertoire.of(music_map, np.zeros(len(music_map.titles)), Imported())
    request, tide = Recommend(user="ana", exclude=[other_name]), music_map.titles.index("Tide")
    allowed = Filter.of(SimpleNamespace(repertoire=repertoire), Listener.nobody().said, request, 0)
    assert not allowed.allows(np.array([tide])).any()


def test_playlists_know_the_other_names_too():
    music_map = learned((10, "Sailors", "Tide", ID))
    entries = [{"artist": "Sailors", "track": title} for title in ("Tide", "Ebb")]
    songs, lists = gather_songs(music_map, [SavePlaylist(title="Sea", entries=entries)])
    named = [(songs.artist_of(song), songs.titles[song]) for song in lists.song.tolist()]
    assert named == [("The Sailors", "Tide"), ("The Sailors", "Ebb")]
    assert songs.artists(np.array([artist_key("Sailors")], np.uint64))[0] >= 0
