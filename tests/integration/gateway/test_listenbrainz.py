import json
import os
import random
import time
from pathlib import Path

import pytest
from liblistenbrainz import Listen, ListenBrainz, errors

from tests.instance import eventually
from tests.integration.gateway.callers import MBID, Caller, T, listen


def test_liblistenbrainz_submits_reads_rates_and_deletes(segue, ana):
    client = ana.listenbrainz()
    client.submit_playing_now(Listen("Tide", "Ana"))
    client.submit_single_listen(Listen("Tide", "Ana", T, "Sea", recording_mbid=MBID))
    client.submit_multiple_listens([Listen(f"Song {n}", "Björk", T + 300 * n) for n in (1, 2)])
    client.submit_user_feedback(1, MBID)
    ana.settle()

    assert segue.json("history", ana.user)["listens"] == client.get_user_listen_count(ana.user) == 3
    assert client.get_playing_now(ana.user).track_name == "Tide"
    newest, _, oldest = client.get_listens(ana.user)
    assert (oldest.listened_at, oldest.release_name, oldest.recording_mbid) == (T, "Sea", MBID)
    (loved,) = client.get_user_feedback(ana.user, 1, True)["feedback"]
    assert (loved["recording_mbid"], loved["recording_msid"]) == (MBID, oldest.recording_msid)
    assert client.remaining_requests < 1000

    client.delete_listen(newest)
    client.delete_listen(newest)
    client.submit_user_feedback(0, MBID)
    assert ana.titles() == ["Tide", "Song 1"]
    assert client.get_user_feedback(ana.user, None, False)["total_count"] == 0
    with pytest.raises(errors.InvalidAuthTokenException):
        ListenBrainz(api_base_url=ana.url).set_auth_token("wrong")


def test_a_token_is_taken_with_any_scheme_or_in_the_query(ana):
    for scheme in ("token", "Bearer"):
        reply = ana.get("/1/validate-token", headers={"Authorization": f"{scheme} {ana.token}"})
        assert reply.json()["user_name"] == ana.user
    del ana.headers["Authorization"]
    assert ana.get("/1/validate-token", params={"token": ana.token}).json()["valid"]
    assert ana.get("/1/validate-token").status_code == 400
    assert ana.submit(listen()).json()["code"] == 401


def test_pages_follow_the_bounds_across_weeks(ana):
    times = sorted(random.Random(0).sample(range(T, T + 40 * 604_800, 600), 300))
    ana.submit(*map(listen, times), *(listen(each, album="Sea") for each in times[::3]))
    ana.settle()

    def page(**bounds):
        return [each["listened_at"] for each in ana.own("listens", **bounds)["listens"]][::-1]

    assert page() == times[-25:]
    assert page(count=5000) == times
    assert page(count=0) == page(min_ts=times[-1]) == page(max_ts=times[0]) == []
    assert page(max_ts=times[200], count=90) == times[110:200]
    assert page(min_ts=times[10], count=90) == times[11:101]
    assert page(min_ts=times[10], max_ts=times[14]) == times[11:14]
    payload = ana.own("listens", max_ts=times[5])
    assert (payload["oldest_listen_ts"], payload["latest_listen_ts"]) == (times[0], times[-1])
    for wrong in ({"min_ts": T, "max_ts": T}, {"count": -1}, {"count": "many"}):
        assert ana.get(f"/1/user/{ana.user}/listens", params=wrong).json()["code"] == 400


def test_same_second_with_different_extras_is_one_listen(ana):
    ana.submit(listen(duration=240))
    ana.submit(listen(album="Sea"), listen(), listen(track="Other"))
    (tide,) = (
        it for each in ana.stored() if (it := each["track_metadata"])["track_name"] == "Tide"
    )
    assert (tide["release_name"], tide["additional_info"]["duration_ms"]) == ("Sea", 240_000)
    assert ana.own("listen-count")["count"] == 2


def test_real_repeats_are_kept(ana):
    ana.submit(*(listen(T + 140 * n, duration=140) for n in range(3)))
    assert ana.plays() == 3


def test_one_play_by_both_protocols_counts_once(ana):
    ana.submit(listen(T))
    ana.call("track.scrobble", artist="ana", track="TIDE", timestamp=T + 2)
    assert ana.plays() == 1


def test_a_live_play_that_a_spotify_export_holds_too_counts_once(segue, ana, tmp_path):
    ana.submit(listen(T, duration=240))
    row = {
        "ts": "2023-11-14T22:17:03Z",
        "ms_played": 223_000,
        "master_metadata_album_artist_name": "Ana",
        "master_metadata_track_name": "Tide",
    }
    (path := tmp_path / "history.json").write_text(json.dumps([row]))
    ana.settle()
    assert segue.json("import", path, "--user", ana.user)["read"] == 1
    assert (ana.titles(), ana.plays()) == (["Tide"], 1)


def test_milliseconds_are_named(ana):
    for reply in (
        ana.submit(listen(T * 1000)),
        ana.get(f"/1/user/{ana.user}/listens", params={"max_ts": T * 1000}),
        ana.post("/1/delete-listen", json={"listened_at": T * 1000, "recording_msid": MBID}),
    ):
        assert reply.status_code == 400
        assert "milliseconds" in reply.json()["error"]


def test_artists_are_split_only_by_a_list_and_titles_stay_as_sent(ana):
    ana.submit(
        listen(T, artist="Salt & The Sailors"),
        listen(T + 1, artist="Ana, Daughter of Bo"),
        listen(T + 2, "Tide - 2015 Remaster", "Ana, Bo", artist_names=["Ana", "Bo"]),
    )
    artists = [each["track_metadata"]["artist_name"] for each in ana.stored()]
    assert artists == ["Salt & The Sailors", "Ana, Daughter of Bo", "Ana feat. Bo"]
    assert ana.titles()[-1] == "Tide - 2015 Remaster"


def test_no_play_is_lost_over_an_optional_field(ana):
    loose = [
        listen(T, tracknumber="A1"),
        listen(T + 1, recording_mbid=f"{MBID}/{MBID}"),
        listen(T + 2, album="", duration=None, tags=["x" * 65] * 51),
        listen(str(T + 3), duration="240", duration_ms=10**400),
        listen(T + 4.5),
    ]
    loose[-1]["track_metadata"]["additional_info"] = []
    assert ana.submit(*loose).json() == {"status": "ok"}
    assert [each["listened_at"] - T for each in ana.stored()] == [0, 1, 2, 3, 4]
    assert MBID not in json.dumps(ana.stored())


def test_a_faulty_request_names_the_place_and_stores_nothing(ana):
    faults = {
        "payload.1.track_metadata.artist_name": listen(artist=" "),
        "payload.1.track_metadata.track_name: holds a NUL": listen(track="a\0"),
        "at most 1000 characters": listen(track="x" * 1001),
        "payload.1.listened_at: lies in the future": listen(int(time.time()) + 4000),
        "before October 2002": listen(1_033_430_399),
        "payload.1.listened_at": listen(None),
        "payload.1: ": "text",
    }
    for words, faulty in faults.items():
        assert words in ana.submit(listen(), faulty).json()["error"]
    assert "exactly one" in ana.submit(listen(), listen(), kind="single").json()["error"]
    assert "takes none" in ana.submit(listen(), kind="playing_now").json()["error"]
    nan = b'{"listen_type": "single",\n"payload": [{"listened_at": NaN}]}'
    assert "line 2 column 29" in ana.post("/1/submit-listens", content=nan).json()["error"]
    for body in (b"", b"[]", b"\xff", b"[" * 100_000, b'{"payload": [],}', b'"\\ud800"'):
        assert ana.post("/1/submit-listens", content=body).json()["code"] == 400
    assert ana.stored() == []


def test_sizes_past_the_limits_are_refused(ana):
    assert "1000" in ana.submit(*map(listen, range(T, T + 1001))).json()["error"]
    assert "10,240 bytes" in ana.submit(listen(note="x" * 10_240)).json()["error"]
    undeclared = (b" " * 1_000_000 for _ in range(11))
    for body in (b" " * 10_240_001, undeclared):
        assert "10,240,000" in ana.post("/1/submit-listens", content=body).json()["error"]
    tiny = b"[" + b"[]," * 200_000 + b"[]]"
    assert "300,000" in ana.post("/1/submit-listens", content=tiny).json()["error"]

    longest = (listen(T + n, "𝄞" * 300, "é" * 1000, "x" * 1000) for n in range(1000))
    assert ana.submit(*longest).status_code == 200
    assert len(ana.stored()) == 1000


def test_playing_now_can_be_loved_and_ends_by_itself_or_on_request(ana, bo):
    body = {"listen_type": "playing_now", "payload": [listen(None)]}
    msid = ana.post("/1/submit-listens?return_msid=true", json=body).json()["recording_msid"]
    hate = {"recording_msid": msid, "score": -1}
    assert ana.post("/1/feedback/recording-feedback", json=hate).status_code == 200
    assert bo.post("/1/feedback/recording-feedback", json=hate).status_code == 404
    assert "listened_at" not in ana.own("playing-now")["listens"][0]
    ana.post("/1/playing-now/delete")
    assert ana.own("playing-now")["count"] == 0
    assert ana.stored() == []
    assert [each["stars"] for each in ana.ask("preferences").json()["items"]] == [1]

    assert ana.submit(listen(None, duration=1), kind="playing_now").status_code == 200
    eventually(lambda: not ana.own("playing-now")["count"])


def test_any_name_works_in_a_path(segue):
    with Caller.new(segue, "a/b c?#%é/listens") as odd:
        odd.submit(listen())
        assert odd.titles() == ["Tide"]
        assert odd.own("listen-count")["count"] == 1


# ListenBrainz refuses these for an optional field.
KEPT_HERE = {
    "invalid_artist_mbid",
    "invalid_duration",
    "invalid_recording_mbid",
    "invalid_release_mbid",
    "invalid_release_name",
    "multi_duration",
    "too_long_tag",
    "too_many_tags",
}


def test_real_request_bodies_get_their_listed_status(ana):
    folder = Path(os.environ.get("SEGUE_TEST_DATA", "/nonexistent"), "formats")
    if not folder.is_dir():
        pytest.skip("SEGUE_TEST_DATA does not name a folder that holds formats/")
    rows = (line.split("\t") for line in (folder / "index.tsv").read_text().splitlines())
    listed = {folder / name: result for name, result, *_ in rows if "listenbrainz-submit" in name}
    assert len(listed) > 30

    def send(path):
        return ana.post("/1/submit-listens", content=path.read_bytes()).status_code

    for path in listed:
        if path.stem == "valid_single" or path.stem.startswith("same_"):
            send(path)
    assert len(ana.stored()) == 4 + 1
    for path, result in listed.items():
        is_refused = result.startswith("400") or "listened_at 0" in result
        assert send(path) == (400 if is_refused and path.stem not in KEPT_HERE else 200), path.name


def test_one_listen_that_is_too_large_cannot_hide_behind_small_ones(ana):
    huge = {"artist_name": "\1" * 999, "track_name": "\1" * 999}
    body = {"listen_type": "import", "payload": [listen(), listen() | {"track_metadata": huge}]}
    reply = ana.post("/1/submit-listens", json=body).json()
    assert reply["code"] == 400
    assert reply["error"].startswith("payload.1.track_metadata.track_name: makes a scrobble of")
    assert ana.stored() == []
