import json
import time

import polars as pl
import pytest

from segue.catalogue.resolution import artist_key
from segue.errors import SegueError
from segue.history.intake import Intake
from segue.training.corpus import Corpus
from tests.unit.reading import TIDE, T, brainz, encoded, lastfm, lines, read_path, spotify

ID = "0a1b2c3d-0000-4000-8000-00000000000a"
PAGE = {"track": [lastfm()], "@attr": {"user": "ana"}}
MALOJA = {"time": T, "track": {"artists": ["Ana"], "title": "Tide", "album": None}}
XML = f"""<?xml version="1.0" encoding="utf-8"?>
<lfm status="ok"><recenttracks user="ana">
<track><artist mbid="">Ana</artist><name>Tide</name><mbid/><date uts="{T}">then</date></track>
</recenttracks></lfm>"""


def log(zone, *rows):
    return f"#AUDIOSCROBBLER/1.1\n#TZ/{zone}\n#CLIENT/Player 1\n" + "\n".join(rows)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        # The name says nothing of the format.
        (path := tmp_path / "export.json").write_bytes(encoded(content))
        return read_path(path, **options)

    return read


def plays(*results):
    intake = Intake()
    intake.add([each for result in results for each in result.scrobbles], appended=0)
    arrivals = intake.arrivals()
    return len(Corpus.of(arrivals.listens, arrivals.spellings).plays)


EXPORTS = [
    lines(brainz()),
    [brainz()],
    {"listen_type": "import", "payload": [brainz()]},
    {"payload": {"count": 1, "listens": [brainz()]}},
    {"recenttracks": PAGE},
    {"recenttracks": PAGE | {"track": lastfm()}},
    {"recenttracks": {"track": [lastfm() | {"artist": {"name": "Ana", "url": ""}}]}},
    [PAGE, {"track": []}],
    [[lastfm()]],
    XML,
    f'uts,utc_time,artist,artist_mbid,album,album_mbid,track,track_mbid\n{T},"x",Ana,,,,Tide,\n',
    f"# Data export from Libre.fm\n# a host\nArtist,Track,Album,Time\nAna,Tide,,{T}\n",
    f"{T}\tTide\tAna\tSea\t\t{ID}\t\n",
    [spotify()],
    lines(spotify()),
    [{"endTime": "2023-11-14 22:17", "artistName": "Ana", "trackName": "Tide", "msPlayed": 220e3}],
    {"maloja": {"export_time": T}, "scrobbles": [MALOJA]},
    log("UTC", f"Ana\tSea\tTide\t1\t240\tL\t{T}\t"),
    [{"artist": "Ana", "title": "Tide", "time": T}],
]


@pytest.mark.parametrize("content", EXPORTS)
def test_every_export_gives_the_same_listen_however_it_is_saved(read, content):
    text = content if isinstance(content, str) else json.dumps(content, indent=2)
    for saved in (content, "\ufeff" + text.replace("\n", "\r\n") + "\r\n"):
        result = read(saved, timezone="Asia/Dubai", date_format="%d/%m/%Y %H:%M")
        assert (result.listens, result.skipped) == ([TIDE], {})


def test_pages_and_dumps_name_their_users(read, tmp_path):
    assert read({"recenttracks": PAGE}, user=None).listens == read(XML, user=None).listens == [TIDE]
    row = {"user_id": 7, "timestamp": T, "track_metadata": brainz()["track_metadata"]}
    dump = lines(row | {"user_name": "ana"}, row | {"user_name": "bo"})
    assert read(dump, user=None).listens == [TIDE, ("bo", *TIDE[1:])]
    with pytest.raises(SegueError, match="several users"):
        read(dump)
    spark = {"user_id": 7, "listened_at": T, "artist_name": "Ana", "recording_name": "Tide"}
    pl.DataFrame(spark | {"recording_mbid": ID}).write_parquet(path := tmp_path / "0.parquet")
    (found,) = read_path(path, user=None).scrobbles
    assert (found.user, found.track, found.track_mbid) == ("7", "Tide", ID)


def test_a_play_that_spotify_stamps_at_its_end_counts_once_with_its_scrobble(read):
    live = read([brainz(duration=240)])
    assert plays(live, read([spotify()])) == 1
    row = {"endTime": "2023-11-14 22:17", "artistName": "Ana", "trackName": "Tide"}
    assert plays(live, read([row | {"msPlayed": 223_000}])) == 1


def test_extras_are_no_part_of_a_listen_and_real_repeats_are_kept(read):
    assert plays(read([brainz(duration=240), brainz()])) == 1
    assert plays(read([brainz(T + each, duration=140) for each in (0, 140, 280)])) == 3


def test_milliseconds_are_named(read):
    assert read([brainz(T * 1000)]).skipped == {"milliseconds": 1}


def test_a_players_clock_is_read_in_the_given_zone(read):
    local = log("UNKNOWN", "Ana\tSea\tTide\t1\t240\tL\t1700014400")
    assert read(local, timezone="Asia/Dubai").listens == [TIDE]
    assert read(f"My player\n{local}", timezone="Asia/Dubai").listens == [TIDE]
    assert "--timezone" in read(local).parts[0].notes[0]


def test_a_log_keeps_all_that_was_heard(read):
    rows = [
        f'#1 Band\t\t"Tide\t\t\tL\t{T}\tno id',
        f"Ana\t\tTide\t\t9\tS\t{T}",
        f"<Untagged>\t\ta.mp3\t\t9\tL\t{T}",
        "Ana\t\tTide\t\t9\tL\t0",
        "Ana\tSea",
    ]
    result = read(log("UNKNOWN", *rows))
    assert [(s.artist, s.track, s.track_mbid) for s in result.scrobbles] == [
        ("#1 Band", '"Tide', None)
    ]
    assert result.skipped == {"too_short": 1, "missing_field": 1, "too_old": 1, "malformed_row": 1}


def test_lastfms_text_is_utc_in_any_zone(read, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "America/Los_Angeles")
        time.tzset()
        result = read("Ana,Sea,Now,\nAna,Sea,Tide,14 Nov 2023 22:13", timezone="Asia/Dubai")
    time.tzset()
    assert result.listens == [("ana", 1_699_999_980, "Ana", "Tide")]
    assert result.skipped == {"missing_field": 1}


def test_an_empty_album_costs_nothing(read):
    rows = [f"Ana,{album},Tide,14 Nov 2023 22:1{n}" for n, album in enumerate(["Sea", "", "Sea"])]
    found = sorted(read("\n".join(rows)).scrobbles, key=lambda each: each.listened_at)
    assert [each.album for each in found] == ["Sea", None, "Sea"]


@pytest.mark.parametrize(
    "content",
    ["Wer,Von,Was,Wann\nana,Ana,Tide,14 Nov 2023 22:13", "ana,Ana,Tide,2023-11-14 22:13"],
)
def test_an_unknown_order_of_columns_is_not_guessed(read, content):
    with pytest.raises(SegueError, match="no column named"):
        read(content)


def test_only_a_list_parts_artists(read):
    whole = ["Salt & The Sailors", "Ana, Daughter of Bo"]
    both = MALOJA | {"track": {"artists": ["Ana", "Bo"], "title": "Tide"}}
    listed = [brainz(artist="Ana, Bo", artist_names=["Ana", "Bo"]), both]
    found = read([*(brainz(artist=name) for name in whole), *listed]).scrobbles
    assert [each.artist for each in found] == [*whole, "Ana feat. Bo", "Ana feat. Bo"]
    assert len({artist_key(name) for name in [*whole, "Salt", "Ana"]}) == 4


def test_podcasts_and_null_names_are_skipped_with_reasons(read):
    podcast = {"endTime": "2023-11-14 22:17", "podcastName": "Talk", "msPlayed": 900_000}
    result = read([spotify(), spotify(master_metadata_track_name=None), podcast])
    assert (result.listens, result.skipped) == ([TIDE], {"missing_field": 1, "podcast": 1})


def test_a_late_skip_counts_and_an_early_one_is_explained(read):
    left = {"reason_end": "fwdbtn", "skipped": True}
    rows = [spotify(ms_played=each, **left) for each in (200_000, 2000)]
    result = read([*rows, spotify(ms_played=9000), spotify(incognito_mode=True)])
    assert (plays(result), result.skipped) == (2, {"too_short": 1, "private": 1})
    assert "played for 2 s" in result.parts[0].rejected[0].detail


def test_nothing_but_the_listen_leaves_a_spotify_row(read):
    rows = [spotify(), spotify(ts="noon"), spotify(ms_played=1, reason_end=""), spotify(ts=None)]
    result = read([*rows, spotify(master_metadata_album_artist_name=None)])
    assert result.skipped.total() == 4
    assert "192.0.2" not in repr(result.parts)


def test_faulty_extras_do_not_cost_a_listen(read):
    rows = [brainz(tracknumber="A1"), brainz(artist_mbids=[f"{ID}/{ID}"]), brainz(), brainz()]
    rows[2]["track_metadata"]["additional_info"] = []
    rows[3]["track_metadata"]["release_name"] = "x" * 50_000
    result = read([*rows, brainz(duration=float("nan")), brainz(segue_track_id="\ud800")])
    assert result.listens == [TIDE] * 6
    assert not any(each.artist_mbid or each.album for each in result.scrobbles)


def test_what_is_playing_is_no_listen(read):
    result = read({"recenttracks": {"track": [lastfm(None), lastfm()]}})
    assert (result.listens, result.skipped) == ([TIDE], {"now_playing": 1})


def test_an_export_of_any_size_is_read_in_parts(read):
    rows = [MALOJA | {"time": T + n, "origin": "x" * 2000} for n in range(10_000)]
    for content in ({"maloja": {}, "scrobbles": rows, "more": 1}, json.dumps(rows[:5000]) * 2):
        result = read(content)
        assert (len(result.scrobbles), result.skipped) == (10_000, {})
        assert len(result.parts) > 1


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ({"error": 17, "message": "Login required"}, "Login required"),
        ({"lovedtracks": {"track": [lastfm()]}}, "loved tracks"),
        (json.dumps([brainz(), brainz()])[:-1], "cut short after entry 2"),
        (json.dumps([brainz(), brainz()])[:-9], "entry 2 is cut short"),
        (json.dumps({"scrobbles": [MALOJA, MALOJA]})[:-9], "entry 2 is cut short"),
        ("[" * 10_000, "nested too deeply"),
        ('[{"a":' * 10_000, "nested too deeply"),
        ('[{"a":' + "1" * 5000 + "}]", "thousands of digits"),
        ([brainz(), brainz(track="x" * 5_000_000)], "entry 2 has more than 4,000,000"),
        ([brainz(), brainz(track="x" * 13_000_000)], "entry 2 has more than 4,000,000"),
        (lines(brainz(), brainz(track="x" * 5_000_000)), "line 2 has more than 4,000,000"),
        ("time,artist,track\n" + "x" * 5_000_000, "line 2 has more than 4,000,000"),
        ("time,artist,track\n" + f'"{"x" * 999}\n",' * 5000, "quote opened on line 2"),
        ('<!DOCTYPE lfm [<!ENTITY a "aa">]><lfm>&a;</lfm>', "DOCTYPE"),
        (XML[:-3], "not well-formed"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_read_names_the_cause(read, content, says):
    with pytest.raises(SegueError, match=f"export.json: .*{says}"):
        read(content)
