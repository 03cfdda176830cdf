import pytest
from pydantic import ValidationError

from segue.contracts.scrobbles import Scrobble
from segue.formats.listenbrainz import to_listen, to_scrobble

T = 1_700_000_000
ID = "0a1b2c3d-0000-4000-8000-00000000000a"


def listen(artist="Ana", **metadata):
    names = {"artist_name": artist, "track_name": "Tide"}
    return {"listened_at": T, "track_metadata": names | metadata}


def test_a_scrobble_comes_back_whole():
    bare = Scrobble(user="ana", listened_at=T, artist="Ana", track="Tide")
    extras = {"album": "Sea", "duration": 206.76, "track_id": "7", "skipped": False}
    full = bare.model_copy(update=extras | {"artist_mbid": ID, "track_mbid": ID})
    assert to_listen(bare) == listen()
    assert to_scrobble(to_listen(full), "ana") == full


@pytest.mark.parametrize(
    "extras",
    [[], None, {"tracknumber": "A1"}, {"artist_mbids": [f"{ID}/{ID}"]}, {"duration_ms": "long"}],
)
def test_faulty_extras_do_not_cost_the_listen(extras):
    assert to_scrobble(listen(additional_info=extras), "ana") == to_scrobble(listen(), "ana")


@pytest.mark.parametrize(
    ("artist", "names", "credited"),
    [
        ("Ana, Bo", ["Ana", "Bo"], "Ana feat. Bo"),
        ("Ana ft. Bo", ["Ana", "Bo"], "Ana ft. Bo"),
        ("Ana, Daughter of Bo", None, "Ana, Daughter of Bo"),
        ("Salt & The Sailors", ["Salt & The Sailors"], "Salt & The Sailors"),
        ("The Duo", ["Ana", "Bo"], "The Duo"),
    ],
)
def test_only_a_list_parts_artists(artist, names, credited):
    sent = listen(artist, additional_info={"artist_names": names})
    assert to_scrobble(sent, "ana").artist == credited


def test_ids_come_from_the_mapping_where_none_were_sent():
    scrobble = to_scrobble(listen(mbid_mapping={"recording_mbid": ID.upper()}), "ana")
    assert scrobble.track_mbid == ID


@pytest.mark.parametrize("value", [[], {"listened_at": T}, listen(""), listen(["Ana"])])
def test_what_names_no_track_is_refused(value):
    with pytest.raises(ValidationError):
        to_scrobble(value, "ana")
