"""Each fault that fuzzing has found, with the right result."""

import io
import json

import numpy as np
import polars as pl
import pytest

from segue.contracts.playlists import PlaylistItem
from segue.errors import SegueError
from segue.formats.playlists.files import read_playlists, write_playlist
from segue.history.intake import Intake
from tests.builders import scrobble
from tests.fuzz.targets import TARGETS
from tests.unit.reading import T, encoded, lines, read_path


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (path := tmp_path / "sample").write_bytes(encoded(content))
        return read_path(path, **options)

    return read


def test_a_name_that_is_too_long_is_not_cut_at_a_space(read):
    long = "x" * 1000 + " y"
    got = read(lines(scrobble(T, long), scrobble(T, "Tide", album=long)))
    assert [(each.track, each.album) for each in got.scrobbles] == [("Tide", None)]
    assert got.skipped == {"too_large": 1}


@pytest.mark.parametrize("artist", ["A - B - C - D - E - F", "A -"])
def test_an_artist_with_dashes_comes_back_from_m3u(tmp_path, artist):
    item = PlaylistItem(artist=artist, track="Tide", score=0, reason="")
    write_playlist(path := tmp_path / "Mix.m3u", "Mix", [item])
    (entry,) = read_playlists(path).playlists[0].entries
    assert (entry.artist, entry.track) == (artist, "Tide")


def test_a_fault_inside_an_ignored_field_does_not_cost_the_listen():
    value = json.dumps(scrobble(T, player="é"), ensure_ascii=False).encode("latin-1")
    intake = Intake()
    assert intake.read([value], np.array([1000 * T])) == []
    assert intake.arrivals().listens.time.tolist() == [T]


def test_a_refusal_quotes_only_the_start_of_a_huge_cell(tmp_path):
    (path := tmp_path / "Mix").write_text(f"position,artist,track\n{'x' * 99_000},Low,Tide\n")
    with pytest.raises(SegueError, match=r'"x{50}" \(row 2\)'):
        read_playlists(path)


def test_a_parquet_file_on_which_polars_panics_is_called_damaged(read):
    sound = TARGETS["parquet_histories"].samples[0]
    # In the footer, one column now claims to have no values.
    damaged = sound.replace(b"track_id\x15\x00\x16\x04", b"track_id\x15\x00\x16\x00")
    assert len(read(sound).scrobbles) == 2
    with pytest.raises(SegueError, match="sample: the file is damaged"):
        read(damaged)


@pytest.mark.parametrize("timezone", ["UTC", "Europe/Zurich"])
def test_a_parquet_time_beyond_the_calendar_costs_only_its_row(read, timezone):
    table = pl.DataFrame([scrobble(T * factor) for factor in (10**3, 10**9, -(10**9))])
    table.cast({"listened_at": pl.Datetime("ms")}).write_parquet(file := io.BytesIO())
    got = read(file.getvalue(), timezone=timezone)
    assert [each.listened_at for each in got.scrobbles] == [T if timezone == "UTC" else T - 3600]
    assert got.skipped == {"future": 1, "too_old": 1}


def test_a_huge_album_does_not_leave_the_quotes_on_its_rows_names(read):
    got = read(f'time,artist,track,album\n{T},"Low","Tide","{"x" * 140_000}"\n')
    assert got.listens == [("ana", T, "Low", "Tide")]


def test_a_stray_quote_is_noticed_however_far_off_the_next_one_is(read):
    between = f"{T},Low,Tide\n" * 9000
    with pytest.raises(SegueError, match="quote opened on line 2"):
        read(f'time,artist,track\n{T},"Low,Ebb\n\n{between}{T},Low",Sea\n')
