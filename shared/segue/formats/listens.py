"""A file of listens, recognised by its content, as records for the scrobbles topic."""

import csv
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
    parse_scrobbles,
    to_records,
)
from segue.errors import SegueError
from segue.formats.columns import Chunk
from segue.formats.delimited import read_delimited
from segue.formats.json_lines import read_json_lines
from segue.formats.parquet import MAGIC, read_parquet
from segue.formats.times import TimeReader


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
    accepted: Counter[str] = field(default_factory=Counter)  # by user


def read_listens(path: Path, options: Options) -> Iterator[Part]:
    """Raises SegueError, naming the file, where it cannot be read or could mean two things."""
    times, users = TimeReader(options.timezone, options.date_format), set[str]()
    try:
        for chunk in _chunks(path):
            rows = _with_user(chunk.rows, options.user, users)
            part = Part(chunk.progress, chunk.rejected)
            _encode(
                _with_seconds(rows, times, part.rejected).sort("user", maintain_order=True), part
            )
            yield part
    except UnicodeDecodeError:
        raise SegueError(f"{path}: not Parquet or UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise SegueError(f"{path}: {error.strerror or error}") from None
    except (SegueError, csv.Error, pl.exceptions.PolarsError) as error:
        raise SegueError(f"{path}: {str(error).splitlines()[0]}") from None


def _chunks(path: Path) -> Iterator[Chunk]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        if not file.seekable():
            raise SegueError("not a regular file. Save it to one first.")
        if file.buffer.read(len(MAGIC)) == MAGIC:
            yield from read_parquet(path)
            return
        file.seek(0)
        start = file.read(4096).lstrip()
        file.seek(0)
        if not start:
            raise SegueError("the file is empty.")
        if re.match(r"\[\s*\{", start):
            raise SegueError("one JSON array. Convert it to JSON Lines, as with jq -c '.[]'.")
        is_json = re.search(r'^\s*\{\s*"', start, re.MULTILINE)
        yield from read_json_lines(file) if is_json else read_delimited(file)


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
        part.rejected.extend(rejections)
        part.accepted.update([each.user for each in scrobbles])
