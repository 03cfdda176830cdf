"""Users' files give a result, or a SegueError that names them."""

import gzip
import io
import json
import lzma
import tarfile
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import polars as pl
import zstandard
from pydantic_core import to_json

from segue.catalogue.imported import Holding
from segue.contracts.edits import EDIT
from segue.contracts.scrobbles import MAX_RECORD_BYTES
from segue.errors import SegueError
from segue.formats.archives import members
from segue.formats.catalogue import read_library, read_tags
from segue.formats.faults import naming
from segue.formats.histories import history_in
from segue.formats.json_values import values_in
from segue.formats.listens import Options, read_listens
from segue.formats.members import Member
from segue.formats.playlists.files import holds_playlists, read_playlists
from segue.history.intake import Intake
from tests.fuzz.messages import FULL, MBID, check_letters, stored
from tests.fuzz.target import target
from tests.unit.reading import T, brainz, lastfm, lines, spotify, tarred, zipped

TABLE = f'user,time,artist,track,duration\nana,{T},Low,"Tide, Ebb",215\nbo,{T + 9},Low,Sea,\n'
BRAINZ = brainz(duration_ms=215_000, artist_names=["Ana", "Bo"], recording_mbid=MBID)
PAGE = {"recenttracks": {"track": [lastfm(None), lastfm()], "@attr": {"user": "ana"}}}
LIBRARY = [Holding("1", "Low", "Tide", "Sea", "/music/Low/Sea/01.flac")]


@contextmanager
def on_disk(data, name="sample"):
    """Passes over a clear refusal of the file."""
    with TemporaryDirectory(prefix="segue-fuzz-") as folder:
        (path := Path(folder, name)).write_bytes(data)
        try:
            yield path
        except SegueError as error:
            if not (str(error).startswith(folder) and len(str(error).encode()) < 5000):
                raise


def check_parts(parts):
    """What an import accepts, the service stores."""
    intake = Intake()
    for part in parts:
        check_letters(part.rejected)
        for _, value in part.records:
            assert len(value) <= MAX_RECORD_BYTES
            assert intake.read_grouped(value, 2000 * T) == []
    assert len(intake) == sum(part.accepted.total() for part in parts)
    return stored(intake)


def _history(data):
    # A zone with summer time takes more ways through the code than UTC does.
    options = Options("ana", "Europe/Zurich") if len(data) % 2 else Options()
    with on_disk(data) as path:
        holds_playlists(path)
        parts = list(read_listens(path, options))
        check_parts(parts)
        if [part.source for part in parts] == [path]:
            rows = [len(it.rows) + len(it.rejected) for it in _chunks(path)]
            assert rows == [parts[0].accepted.total() + len(parts[0].rejected)]


def _chunks(path):
    for member in members(path):
        yield from history_in(member, "UTC")


@target(
    TABLE,
    "My plays\nUser;Date;Artist;Title\nana;14/11/2023 22:13;Low;Tide\nana;1/2/23 1:00 PM;Low;Ebb\n",
    "Low,Sea,Tide,14 Nov 2023 22:13\nLow,,Ebb,\n",
    f"ana\t2023-11-14T22:13:20Z\t{MBID}\tLow\t\tTide\n" * 2,
    f"uts,utc_time,artist,album,track,track_mbid\n{T},14 Nov 2023 22:13,Low,Sea,Tide,{MBID}\n",
    f"#AUDIOSCROBBLER/1.1\n#TZ/UNKNOWN\nLow\tSea\tTide\t1\t215\tL\t{T}\t{MBID}\n",
    f'<lfm><recenttracks user="ana"><track><artist mbid="{MBID}">Low</artist><name>Tide</name>'
    f'<album>Sea</album><date uts="{T}">then</date></track></recenttracks></lfm>',
    examples=200,
)
def text_histories(data):
    _history(data)


@target(
    lines(FULL, FULL | {"listened_at": "2023-11-14 22:13"}),
    lines(BRAINZ | {"user_name": "ana"}, brainz(T + 9)),
    json.dumps({"payload": {"listens": [BRAINZ]}}, indent=1),
    [PAGE, PAGE],
    [spotify(), spotify(ms_played=2000, reason_end="fwdbtn")],
    [{"endTime": "2023-11-14 22:17", "artistName": "Low", "trackName": "Tide", "msPlayed": 99_000}],
    {"scrobbles": [{"time": T, "track": {"artists": ["Low"], "title": "Tide", "length": 215}}]},
    examples=200,
)
def json_histories(data):
    _history(data)


@target([FULL, {"a": "]"}, FULL, {}, FULL, FULL, {"b": [1.5e3]}], "[[{}], [{}, {}]]")
def json_arrays(data):
    """Read through a small window, an array has the entries that Python's own parser finds."""
    with on_disk(data) as path, Member.open(path) as member, naming(path):
        with patch("segue.formats.json_values.MAX_ENTRY", 300):
            got = [value for _, value, _ in values_in(member)]
        try:
            whole = json.loads(data.decode())
        except (ValueError, RecursionError):
            return
        if data.startswith(b"[{") and all(isinstance(each, dict) for each in whole):
            assert repr(got) == repr(whole)


def _parquet(time):
    table = pl.DataFrame([FULL, FULL]).with_columns(listened_at=time)
    table.write_parquet(data := io.BytesIO(), compression="uncompressed")
    return data.getvalue()


@target(_parquet(pl.lit(T)), _parquet(pl.from_epoch("listened_at")), examples=100)
def parquet_histories(data):
    _history(data)


_NUMBERS = pl.Series([T, -1, 0, 2**31 - 1, 2**63 - 1, -(2**63), None])
_KINDS = [
    *(pl.Int32, pl.UInt64, pl.Int128, pl.Float32, pl.Decimal(38, 2), pl.Boolean, pl.String),
    *(pl.Date, pl.Time, pl.Duration("ms"), pl.Datetime("ms"), pl.Datetime("ns")),
    pl.Datetime("us", "Asia/Tokyo"),
]
_COLUMNS = [
    *(_NUMBERS.cast(kind, strict=False) for kind in _KINDS),
    _NUMBERS.cast(pl.String).cast(pl.Categorical),
    _NUMBERS.to_frame("a").to_struct(),
    pl.Series([[1]] * 7),
    _NUMBERS / 0,
    pl.Series([b"Low", b"\xff"] * 3 + [None]),
    pl.Series([None] * 7),
]


@target(bytes([1, 0, 0]), bytes([1, 10, 0, 2, 14, 1]), examples=150)
def parquet_types(data):
    """Each three bytes choose a column of a sound file, another type for it, and a value."""
    row, names = pl.DataFrame([FULL]), list(FULL)
    for name, kind, value in zip(data[0:9:3], data[1::3], data[2::3], strict=False):
        cell = _COLUMNS[kind % len(_COLUMNS)].slice(value % len(_NUMBERS), 1)
        row = row.with_columns(cell.alias(names[name % len(names)]))
    row.write_parquet(file := io.BytesIO())
    for options in (Options(), Options(timezone="Europe/Zurich")):
        with on_disk(file.getvalue()) as path:
            (part,) = read_listens(path, options)
            check_parts([part])
            assert part.accepted.total() + len(part.rejected) == 1


@target(
    zipped({"user.json": {"username": "ana"}, "listens/1.jsonl": lines(BRAINZ)}),
    zipped({"a.csv.gz": gzip.compress(TABLE.encode(), mtime=0), "b/": ""}, method=0),
    tarred({"a.csv": TABLE, f"{'long' * 30}/é.txt": "Notes"}).rstrip(b"\0") + bytes(1536),
    lzma.compress(TABLE.encode()),
    zstandard.compress(TABLE.encode()),
    examples=200,
)
def archives(data):
    _history(_with_checksums(data))


def _with_checksums(data):
    """Or no change of a tar's header would get past its checksum."""
    blocks = [data[at : at + tarfile.BLOCKSIZE] for at in range(0, len(data), tarfile.BLOCKSIZE)]
    return b"".join(
        b"%s%06o\0 %s" % (it[:148], sum(it[:148] + b" " * 8 + it[156:]), it[156:])
        if it[257:262] == b"ustar"
        else it
        for it in blocks
    )


@target(
    '#EXTM3U\n#PLAYLIST:Mix\n#EXTINF:9 a="b,c",Low - Tide\n#EXTALB:Sea\nLow/Sea/01.flac\n',
    "D:\\Music\\01 Low - Ebb.mp3\nfile:///Low/Sea/01.flac\n",
    '<?xml version="1.0" encoding="UTF-8"?><playlist><title>Mix</title><trackList><track>'
    "<location>a%20b.mp3</location><creator>Low</creator><title>Tide</title></track></trackList>"
    "</playlist>",
    {"playlist": {"title": "Mix", "track": [{"creator": "Low", "title": "A", "location": ["a"]}]}},
    "playlist,position,artist,track\nMix,2,Low,Tide\nMix,1,Low,Ebb\n",
    'Track URI,Track Name,Artist URI(s),Artist Name(s)\ns:1,Tide,"a:1,a:2","Low, Bo"\n',
)
def playlists(data):
    with on_disk(data) as path:
        holds_playlists(path)
        file = read_playlists(path, "ana", LIBRARY)
        check_letters(file.rejected)
        for each in file.playlists:
            assert EDIT.validate_json(to_json(each, exclude_none=True)) == each


@target(
    'id,artist,track,genre,path\n1,Low,Tide,"folk; slow",a.mp3\n2.0,Low,Ebb,,\n',
    lines(*({"id": n, "artist": "Low", "title": "Tide", "tags": "folk, slow"} for n in (1, 2))),
    examples=150,
)
def catalogues(data):
    for read in (read_tags, read_library):
        with on_disk(data) as path:
            contents = read([path])
            check_letters(why for _, why in contents.rejected)
            assert all(row[0] and row[1] and to_json(row) for row in contents.rows)
