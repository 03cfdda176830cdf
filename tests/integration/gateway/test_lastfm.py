import time
from xml.etree.ElementTree import fromstring

import pylast
import pytest

from tests.integration.gateway.callers import T


def test_pylast_logs_in_scrobbles_loves_and_reads(segue, ana):
    network = ana.lastfm()
    network.scrobble("Salt & The Sailors", "<Tide>", T, album="Sea", duration=240)
    network.scrobble_many(
        [{"artist": "Björk", "title": f"Song {n}", "timestamp": T + 300 * n} for n in range(1, 61)]
    )
    network.update_now_playing("Ana", "Now")
    network.get_track("Ana", "Kept").love()
    network.get_track("Ana", "Dropped").love()
    network.get_track("Ana", "Dropped").unlove()
    ana.settle()

    user = network.get_authenticated_user()
    assert segue.json("history", ana.user)["listens"] == user.get_playcount() == 61
    assert user.get_now_playing().title == "Now"
    played = user.get_recent_tracks(limit=None)
    assert [int(each.timestamp) for each in played] == list(range(T + 18_000, T - 1, -300))
    assert (str(played[-1].track), played[-1].album) == ("Salt & The Sailors - <Tide>", "Sea")
    assert len(user.get_recent_tracks(time_from=T + 300, time_to=T + 901)) == 3
    assert [each["track"] for each in ana.ask("preferences").json()["items"]] == ["Kept"]
    with pytest.raises(pylast.WSError) as refusal:
        ana.lastfm(password="wrong")
    assert refusal.value.status == "4"


def test_a_session_is_good_only_for_this_api_and_its_own_listener(ana, bo):
    def log_in(name):
        return ana.call("auth.getMobileSession", sk="", username=name, password=ana.token).json()

    assert log_in(bo.user)["error"] == 4
    key = log_in(ana.user.lower())["session"]["key"]
    assert ana.call("user.getInfo", sk=key).json()["user"]["name"] == ana.user
    assert ana.call("user.getRecentTracks", sk=key, user=bo.user).json()["error"] == 4
    ana.headers["Authorization"] = f"Token {key}"
    assert ana.edit("erase_listener").status_code == 401


def test_a_faulty_play_is_ignored_with_its_code_and_the_rest_are_taken(ana):
    plays = [
        ("Ana", "Tide", T),
        ("", "Tide", T),
        ("Ana", " ", T),
        ("Ana", "Tide", 100),
        ("Ana", "Tide", int(time.time()) + 4000),
        ("\1" * 999, "\1" * 999, T),  # six bytes each, in JSON
        ("Ana", "Tide", T * 1000),
    ]
    form = {"duration[0]": "long", "mbid[0]": "none", "album[0]": ""}
    for n, play in enumerate(plays):
        form |= dict(zip((f"artist[{n}]", f"track[{n}]", f"timestamp[{n}]"), play, strict=True))

    reply = ana.call("track.scrobble", **form).json()["scrobbles"]

    assert reply["@attr"] == {"accepted": 1, "ignored": 6}
    assert [each["ignoredMessage"]["code"] for each in reply["scrobble"]] == list("0123424")
    assert "milliseconds" in reply["scrobble"][-1]["ignoredMessage"]["#text"]
    assert ana.titles() == ["Tide"]


def test_names_stay_text_in_both_formats(ana):
    play = {"artist": '</artist>&"]]>', "track": "bell\x07", "timestamp": T}
    as_json = ana.call("track.scrobble", **play).json()["scrobbles"]["scrobble"]
    assert as_json["track"] == {"corrected": "0", "#text": "bell\x07"}
    scrobbles = fromstring(ana.call("track.scrobble", format="", **play).content).find("scrobbles")
    assert scrobbles.attrib == {"accepted": "1", "ignored": "0"}
    assert scrobbles.findtext("scrobble/artist") == play["artist"]
    assert scrobbles.find("scrobble/ignoredMessage").attrib == {"code": "0"}


def test_errors_have_last_fms_codes(ana):
    too_many = {f"artist[{n}]": "Ana" for n in range(51)}
    assert ana.call("track.scrobble", **too_many).json()["error"] == 6
    assert ana.call("track.scrobble").json()["error"] == 6
    assert ana.call("track.love", artist="Ana").json()["error"] == 6
    assert ana.call("user.getRecentTracks", to=T * 1000).json()["error"] == 6
    assert ana.call("artist.getSimilar").json()["error"] == 3
    assert ana.call("track.love", sk="wrong").json()["error"] == 9
    love = {"method": "track.love", "sk": ana.token, "artist": "Ana", "track": "Tide"}
    for reply in (ana.get("/2.0", params=love), ana.post("/2.0/", content=b"x" * 512_001)):
        assert fromstring(reply.content).find("error").get("code") == "6"
