import gzip
import io
import lzma
import os
import zipfile

import polars as pl
import pytest
import zstandard

from segue.errors import SegueError
from segue.formats import archives
from segue_cli.evaluating import read_corpus
from tests.unit.reading import (
    TIDE,
    Options,
    T,
    brainz,
    encoded,
    lines,
    read_path,
    spotify,
    tarred,
    zipped,
)

LINE = lines(brainz()).encode()
EXPORT = {
    "listens/2023/11.jsonl": LINE,
    "feedback.jsonl": lines({"score": 1, "created": T, "track_metadata": {"track_name": "Tide"}}),
    "user.json": {"user_id": 7, "username": "ana"},
}
PACKINGS = {
    "zip": zipped,
    "tar": tarred,
    "tar.gz": lambda files: gzip.compress(tarred(files)),
    "tar.xz": lambda files: lzma.compress(tarred(files)),
    "tar.zst": lambda files: zstandard.compress(tarred(files)),
    "zip in tar": lambda files: tarred({"inner": zipped(files)}),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (path := tmp_path / "download").write_bytes(content)
        return read_path(path, **options)

    return read


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(encoded(content))
    return folder


@pytest.mark.parametrize("packing", PACKINGS)
def test_histories_are_found_among_other_files(read, packing, tmp_path):
    table = pl.DataFrame({"time": T, "artist": "Ana", "track": "Tide"})
    table.write_parquet(parquet := io.BytesIO())
    files = {
        "../../a": [spotify()],
        "/b": parquet.getvalue(),
        "c": gzip.compress(LINE),
        "ReadMe.pdf": b"%PDF-1.4\n\xe2\xe3\xcf\xd3",
        "Playlist1.json": {"playlists": [{"name": "x" * 100}] * 50_000},
        "__MACOSX/._a": b"\0\5\26\7",
        "empty": "",
    }
    result = read(PACKINGS[packing](files))
    assert (result.listens, result.skipped) == ([TIDE] * 3, {})
    assert result.passed_over == ["Playlist1.json", "ReadMe.pdf", "empty"]
    assert [each.name for each in tmp_path.iterdir()] == ["download"]


def test_a_listenbrainz_export_names_its_user_packed_or_not(read, tmp_path):
    result = read(zipped(EXPORT), user=None)
    assert (result.listens, result.passed_over) == ([TIDE], ["feedback.jsonl"])
    assert read(zipped(EXPORT), user="bo").listens[0][0] == "bo"
    folder = write(tmp_path / "all" / "one", EXPORT).parent
    write(folder / "two", EXPORT | {"user.json": {"username": "bo"}})
    assert [each[0] for each in read_path(folder, user=None).listens] == ["ana", "bo"]
    assert len(read_corpus([folder], Options()).plays) == 2
    write(folder, {"three/3.jsonl": LINE})
    with pytest.raises(SegueError, match=r"3\.jsonl: names no user"):
        read_path(folder, user=None)


def test_user_does_not_merge_the_people_of_a_dump(read):
    dump = {name: lines(brainz() | {"user_name": name}) for name in ("ana", "bo")}
    with pytest.raises(SegueError, match="several users"):
        read(tarred(dump))


def test_a_folder_ends_whatever_it_holds(tmp_path):
    write(tmp_path, {".scrobbler.log": f"#AUDIOSCROBBLER/1.0\nAna\t\tTide\t\t\tL\t{T}"})
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "dangling").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe")
    assert read_path(tmp_path).listens == [TIDE]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (f"time,artist,track\n{T},Björk,Tide".encode("cp1252"), "UTF-8"),
        (encoded([brainz(), brainz()])[:-9], "cut short"),
    ],
)
def test_a_faulty_history_is_not_passed_over(read, content, says):
    with pytest.raises(SegueError, match=rf"download/mine\?: .*{says}"):
        read(zipped({"mine\x1b": content}))


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, zstandard.compress])
def test_streams_may_be_joined_but_not_cut(read, pack):
    assert read(pack(LINE) + pack(LINE)).listens == [TIDE, TIDE]
    with pytest.raises(SegueError, match="damaged or cut short"):
        read(pack(LINE * 5000)[:-5])


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (zipped(EXPORT)[:-30], "damaged"),
        (zipped({"a": LINE}, zipfile.ZIP_STORED).replace(b"Tide", b"Tidy"), "damaged"),
        (tarred({"a": LINE, "b": LINE})[:1024], "damaged"),
        (tarred({"a": LINE * 99})[:1024], "damaged"),
        (tarred({"a" * 70_000: LINE}), "header is over the limit"),
        (zipped({"a": LINE}, zipfile.ZIP_BZIP2), "Deflate"),
        (zipped({"xl/workbook.xml": "<a/>"}), "workbook"),
        (zipped({"1": zipped({"2": zipped({"3": gzip.compress(tarred({"4": LINE}))})})}), "4 deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_names_the_cause(read, content, says):
    with pytest.raises(SegueError, match=f"download.*{says}"):
        read(content)


def test_a_bomb_is_refused_whether_it_is_one_file_or_many(read):
    zeros = bytes(10_000_000)
    padded = zstandard.compress(tarred({"a": LINE})) + zstandard.compress(zeros) * 1000
    for bomb in (padded, zipped(dict.fromkeys("abcdefghij", zeros))):
        with pytest.raises(SegueError, match="more than 200 times its size"):
            read(bomb)


def test_too_many_files_are_refused(read, tmp_path, monkeypatch):
    with pytest.raises(SegueError, match="list of files is over the limit"):
        read(zipped({f"{n:060000}": "" for n in range(300)}))
    monkeypatch.setattr(archives, "MAX_FILES", 2)
    with pytest.raises(SegueError, match="more than 2 files"):
        read(zipped(EXPORT))
    with pytest.raises(SegueError, match="more than 2 files"):
        read_path(write(tmp_path / "folder", EXPORT))
