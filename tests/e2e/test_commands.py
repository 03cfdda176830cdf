import os
from importlib.metadata import version

import polars as pl
import pytest

from tests import naive
from tests.builders import MONDAY
from tests.instance import Instance


def test_import_counts_add_up_and_a_second_run_adds_nothing(segue, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text(
        f"time,artist,track\n{MONDAY},Low,Words\n{MONDAY}000,Low,Words\n{MONDAY},Low,Tide\n"
    )
    for _ in range(2):
        report = segue.json("import", path, "--user", "[bold]zoë\x1b[2J")
        assert (report["read"], report["accepted"], report["skipped"]) == (
            3,
            2,
            {"milliseconds": 1},
        )
        assert "[bold]zoë\N{REPLACEMENT CHARACTER}[2J: 2 listens" in segue.run(
            "history", "[bold]zoë\x1b[2J"
        )


def test_an_import_of_nothing_fails_and_a_bad_file_stops_all_before_any_is_sent(segue, tmp_path):
    good, empty = tmp_path / "good.csv", tmp_path / "header.csv"
    empty.write_text("user,time,artist,track\n")
    good.write_text(f"user,time,artist,track\nnever,{MONDAY},Low,Words\n")
    assert "No listen" in segue.error("import", empty)
    assert "missing.csv: No such file" in segue.error("import", good, tmp_path / "missing.csv")
    assert "no listens" in segue.error("history", "never")


def test_history_follows_from_the_exported_map(segue, simulation, tmp_path):
    segue.run("export", "map", tmp_path / "map.parquet")
    table = pl.read_parquet(tmp_path / "map.parquet")
    assert table.columns == ["artist", "track", "coordinates"]
    points = {(artist, track): point for artist, track, point in table.iter_rows()}
    rows = simulation.listens.filter(user="simulated_020").iter_rows()
    charts = naive.weekly_charts([(time, (artist, track)) for _, time, artist, track in rows])
    expected = [naive.centroid([points[t] for t in c], list(c.values())) for c in charts.values()]

    past = segue.json("history", "simulated_020")

    for week, centroid in zip(past["weeks"], expected, strict=True):
        assert week["centroid"] == pytest.approx(centroid, abs=1e-3)
    assert past["transition"]["ratio"] == pytest.approx(naive.transition(expected)[3], rel=1e-4)


def test_recommend_from_liked_songs(segue, simulation):
    _, _, artist, track = simulation.listens.row(0)
    items = segue.json("recommend", "--like", f"{artist} - {track}", "-n", "7")["items"]
    assert len({item["artist"] for item in items} - {artist}) == 7
    assert items[0]["reason"] in segue.run("recommend", "--like", f"{artist} - {track}")


def test_an_export_names_a_missing_folder_and_replaces_no_pipe(segue, tmp_path):
    export = "user", "export", "simulated_002", "--output"
    assert f"no folder {tmp_path / 'gone'}." in segue.error(*export, tmp_path / "gone" / "a.zip")
    os.mkfifo(pipe := tmp_path / "pipe")
    assert "not a plain file" in segue.error(*export, pipe)
    assert pipe.is_fifo()


def test_the_status_table_hides_the_password(segue):
    password = segue.settings.instance().redis_password
    assert password in segue.json("status")["redis"]
    assert password not in segue.run("status")


@pytest.mark.parametrize("command", [["status"], ["train"], ["recommend", "ana"], ["run", "index"]])
def test_without_an_instance_commands_say_how_to_start_one(tmp_path, command):
    assert "segue up" in Instance(tmp_path / "home").error(*command)


def test_the_version_needs_no_instance(tmp_path):
    assert Instance(tmp_path / "home").run("--version") == f"segue {version('segue')}\n"


def test_a_second_up_says_that_it_takes_no_new_settings(segue):
    assert "keeps the settings" in segue.attempt("up", "--detach").stderr


def test_a_bad_setting_is_named(tmp_path):
    instance = Instance(tmp_path / "home")
    instance.env["SEGUE_NAMESPACE"] = "a.b"
    assert "SEGUE_NAMESPACE" in instance.error("status")
