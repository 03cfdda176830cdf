"""A file of listens, recognised by its content, as records for the scrobbles topic."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from segue.contracts.scrobbles import (
    MAX_RECORD_BYTES,
    MAX_SCROBBLES_A_RECORD,
    Rejection,
    Scrobble,
    parse_scrobbles,
    to_records,
)
from segue.errors import SegueError
from segue.formats.columns import ALBUM, ARTIST, TRACK, Columns
from segue.formats.tables import naming, read_table
from segue.formats.times import TimeReader

# A user, a time, and twice a MusicBrainz id (or none) with a name.
_LASTFM_1K_ROW = re.compile(r"[^\t]+\t\d[^\t]+:\d\d[^\t]*(\t([\da-f-]{36})?\t[^\t]+){2}\t*")
_LASTFM_1K = ["user", "listened_at", "artist_mbid", "artist", "track_mbid", "track"]


def _lastfm_1k(cells: list[str]) -> list[str] | None:
    fits = len(cells) >= len(_LASTFM_1K) and _LASTFM_1K_ROW.fullmatch("\t".join(cells))
    return _LASTFM_1K if fits else None


LISTENS = Columns(
    {
        "user": ("user", "username", "userid", "listener"),
        "listened_at": ("listenedat", "uts", "timestamp", "playedat", "datetime", "time", "date"),
        "artist": ARTIST,
        "track": TRACK,
        "album": ALBUM,
        "duration": ("duration",),
        "artist_mbid": ("artistmbid",),
        "track_mbid": ("trackmbid",),
        "track_id": ("trackid",),
        "skipped": ("skipped",),
    },
    required=("listened_at", "artist", "track"),
    advice="Segue reads Parquet, CSV and JSON Lines with the columns user, listened_at, artist "
    "and track, and Last.fm 1K's layout.",
    implied=_lastfm_1k,
)


@dataclass(frozen=True)
class Options:
    user: str | None = None
    timezone: str = "UTC"  # of times that name none
    date_format: str | None = None


@dataclass(frozen=True)
class Part:
    """A bounded part of a file. Each of its rows is either accepted or rejected."""

    progress: float
    rejected: list[Rejection]
    records: list[tuple[str, bytes]] = field(default_factory=list)  # key and value
    scrobbles: list[Scrobble] = field(default_factory=list)  # what the records hold
    accepted: Counter[str] = field(default_factory=Counter)  # by user


def read_listens(path: Path, options: Options) -> Iterator[Part]:
    """Raises SegueError, naming the file, where it cannot be read or could mean two things."""
    times, users = TimeReader(options.timezone, options.date_format), set[str]()
    with naming(path):
        for chunk in read_table(path, LISTENS):
            rows = _with_user(chunk.rows, options.user, users)
            part = Part(chunk.progress, chunk.rejected)
            _encode(
                _with_seconds(rows, times, part.rejected).sort("user", maintain_order=True), part
            )
            yield part


def _with_user(rows: pl.DataFrame, user: str | None, seen: set[str]) -> pl.DataFrame:
    """`seen` gathers the names that the file gives."""
    if "user" in rows.columns:
        seen.update(filter(None, rows["user"].cast(pl.String).str.strip_chars().unique()))
    if user is None:
        if len(rows) and not seen:
            raise SegueError("names no user. Say whose listens these are with --user NAME.")
        return rows if "user" in rows.columns else rows.with_columns(user=None)
    if len(seen) > 1:
        raise SegueError("holds several users, whom --user would merge into one. Leave it out.")
    return rows.with_columns(user=pl.lit(user))


def _with_seconds(rows: pl.DataFrame, times: TimeReader, rejected: list[Rejection]) -> pl.DataFrame:
    seconds = times.seconds(rows["listened_at"], rows["row"])
    unread = rows.filter(seconds.is_null()).select("row", pl.col("listened_at").cast(pl.String))
    for row, text in unread.iter_rows():
        reason = "bad_time" if text and text.strip() else "missing_field"
        rejected.append(Rejection(reason, f"row {row} has no date and time", (text or "").encode()))
    texts = pl.exclude("row", "listened_at").cast(pl.String)
    return rows.select(texts, listened_at=seconds).drop_nulls("listened_at")


def _encode(rows: pl.DataFrame, part: Part) -> None:
    """Judges rows by the service's own rules, so that what is accepted here is stored there."""
    for some in rows.iter_slices(MAX_SCROBBLES_A_RECORD):
        value = some.write_json().encode()
        scrobbles, rejections = parse_scrobbles(value, int(time.time()))
        values = to_records(scrobbles) if rejections or len(value) > MAX_RECORD_BYTES else [value]
        part.records.extend((scrobbles[0].user, each) for each in values if scrobbles)
        part.scrobbles.extend(scrobbles)
        part.rejected.extend(rejections)
        part.accepted.update([each.user for each in scrobbles])
