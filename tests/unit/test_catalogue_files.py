import polars as pl
import pytest

from segue.catalogue.imported import Holding, Tagging
from segue.errors import SegueError
from segue.formats import tables
from segue.formats.catalogue import read_library, read_tags


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "file"
        if isinstance(content, pl.DataFrame):
            content.write_parquet(path)
        else:
            path.write_text(content, encoding="utf-8")
        return [path]

    return write


@pytest.mark.parametrize(
    "content",
    [
        "id,artist,track,path\n7,Björk,Tide,/m/t.flac\n7,Björk,Tide,/m/t.flac\n",
        "\ufeffMine\r\nTrack ID;Track;Name;Artist;Location\r\n7;1; Tide ;Björk;/m/t.flac\r\n",
        '{"id": 7, "artist": "Björk", "title": "Tide", "path": "/m/t.flac", "album": null}',
        pl.DataFrame({"id": [7.0], "artist": ["Björk"], "song": ["Tide"], "file": ["/m/t.flac"]}),
    ],
)
def test_a_library_reads_the_same_however_it_was_saved(file, content):
    assert read_library(file(content)).rows == [Holding("7", "Björk", "Tide", None, "/m/t.flac")]


def test_a_bad_row_costs_only_itself(file):
    read = read_library(file(f"id,artist,track\n,Low,a\n2,Low,{'b' * 1001}\n3,Low,c,d\n4,Low,e\n"))
    assert ([each.id for each in read.rows], read.accepted) == (["4"], 1)
    reasons = {rejection.reason for _, rejection in read.rejected}
    assert reasons == {"missing_field", "too_large", "malformed_row"}


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("artist,track\nLow,a\n", "no column named id"),
        ("id,artist,track\n1,Low,a\n1,Low,b\n", r'"1" \(row 3\) is also that of "Low - a"'),
        ("id,artist,track\n1.23E+11,Low,a\n", "rounded"),
        ("id,artist,track\n1,Low,a\n2,Low,b\n3,Low,c\n", "more than 2 rows"),
    ],
)
def test_a_library_in_doubt_is_refused(file, monkeypatch, content, says):
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    with pytest.raises(SegueError, match=says):
        read_library(file(content))


def test_a_cell_may_hold_several_tags(file):
    read = read_tags(file('Artist,Genres\nLow,"slowcore; indie, sad,"\nCan,\n'))
    assert read.rows == [Tagging("Low", tag) for tag in ("slowcore", "indie", "sad")]
    assert (read.accepted, len(read.rejected)) == (1, 1)
