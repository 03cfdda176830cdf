"""Files from other projects' test suites, against the results that those projects expect."""

import pytest

from segue.errors import SegueError
from tests.unit.reading import read_path

# How many rows each accepts and skips, or why it is refused.
RESULTS = {
    "listenbrainz-export/listenbrainz_example_1749780844.zip": (5, 0),
    "listenbrainz-export/listenbrainz_example_123456789.zip": (19, 0),
    "listenbrainz-export/listenbrainz_listens.jsonl": (2, 0),
    "listenbrainz-export/listenbrainz_mixed_validity.jsonl": (3, 2),
    "listenbrainz-export/listenbrainz_all_invalid.jsonl": (0, 3),
    "lastfm-api/recenttracks-example-1749776100.json": (10, 0),
    "lastfm-api/user.getRecentTracks.page.json": (3, 0),
    "lastfm-api/user.getRecentTracks.small.xml": (2, 0),
    "lastfm-api/lastFMPrivateUser.json": "error message",
    "lastfm-api/lastfm_loved_tracks_1.json": "loved tracks",
    "lastfm-csv/benjaminbenben.csv": (10, 0),
    "lastfm-csv/ghan.csv": (10, 0),
    "librefm-csv/librefm.csv": (3, 0),
    "librefm-csv/librefm_no_album_column.csv": (2, 0),
    "librefm-csv/librefm_via_maloja.csv": (3, 0),
    "librefm-csv/librefm_with_comments.csv": (3, 0),
    "librefm-csv/librefm_no_header.csv": "no column named",
    "maloja-export/maloja.json": (2, 0),
    "maloja-export/maloja_malformed.json": (0, 3),
    "maloja-export/maloja_import_test.json": (38, 0),
    "rockbox-scrobbler-log/scrobbler.log": (2, 2),
    "spotify-extended/Streaming_History_Audio_spotify_import_test.json": (17, 22),
    "spotify-extended/spotify_streaming_2023.json": (4, 1),
    "spotify-extended/spotify_streaming_endsong_0.json": (4, 1),
    "spotify-extended/spotify_skipped_tracks.json": (2, 13),
}


@pytest.fixture
def formats(real_data):
    return real_data.parent / "formats"


@pytest.fixture
def listens(formats):
    return lambda pattern: [s for path in formats.glob(pattern) for s in read_path(path).scrobbles]


def test_every_file_of_these_kinds_is_listed(formats):
    kinds = {name.partition("/")[0] for name in RESULTS}
    found = {f"{kind}/{path.name}" for kind in kinds for path in (formats / kind).iterdir()}
    assert found == set(RESULTS)


@pytest.mark.parametrize(("name", "expected"), RESULTS.items())
def test_counts(formats, name, expected):
    if isinstance(expected, str):
        with pytest.raises(SegueError, match=expected):
            read_path(formats / name)
    else:
        result = read_path(formats / name)
        assert (len(result.scrobbles), result.skipped.total()) == expected


def test_listenbrainz(listens):
    found = listens("listenbrainz-export/*.zip")
    assert [each.listened_at for each in found if each.track == "Desert"] == [1749780612]
    zombie = next(each for each in found if each.track == "Zombie")
    assert zombie.track_mbid == "3bbeb4e3-ab6d-460d-bfc5-de49e4251061"


def test_lastfm(listens):
    assert 1749774900 in [each.listened_at for each in listens("lastfm-api/recenttracks-*")]
    for first, *_ in (listens("lastfm-api/*.xml"), listens("lastfm-csv/benjaminbenben.csv")):
        assert (first.artist, first.track, first.album) == ("TEEN", "Roses & Wine", "In Limbo")
        assert first.listened_at // 60 == 1400789483 // 60


def test_maloja_and_rockbox(listens):
    assert all("Magnify Tokyo" in each.artist for each in listens("maloja-export/*import_test*"))
    found = [(each.listened_at, bool(each.track_mbid)) for each in listens("rockbox*/*")]
    assert found == [(1577836800, True), (1577840400, False)]


def test_spotify(listens):
    (whole,) = [each for each in listens("spotify-extended/Streaming*") if each.duration]
    assert (whole.track, whole.duration) == ("Clairvoyant", 181)
    # ListenBrainz's own test asks only for the years 2015 to 2023.
    times = [each.listened_at for each in listens("spotify-extended/spotify_streaming*")]
    assert sum(1420070400 <= each < 1704067200 for each in times) == 6
