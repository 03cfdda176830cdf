"""Rows of listens, judged and encoded as records for the scrobbles topic."""

import time
from collections import Counter
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Annotated

import polars as pl
from polars.exceptions import ColumnNotFoundError
from pydantic import Field, TypeAdapter, ValidationError

from segue.contracts.fields import MAX_NAME_LENGTH, NAME, Name
from segue.contracts.scrobbles import (
    MAX_BYTES_A_SCROBBLE,
    MAX_RECORD_BYTES,
    MAX_SCROBBLES_A_RECORD,
    Rejection,
    parse_scrobbles,
    to_records,
)
from segue.formats.columns import left_out
from segue.formats.times import TimeReader

_NAMES = TypeAdapter(Annotated[list[Name], Field(fail_fast=True)])


@dataclass(frozen=True)
class Part:
    """A bounded part of a file. Each of its rows is either accepted or rejected."""

    source: Path
    progress: float
    rejected: list[Rejection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    passed_over: bool = False  # a file of a folder or an archive that is no history
    records: list[tuple[str, bytes]] = field(default_factory=list)  # key and value
    accepted: Counter[str] = field(default_factory=Counter)  # by user

    def add(self, rows: pl.DataFrame, times: TimeReader) -> None:
        """Judges rows by the service's own rules, so that what is accepted here is stored there."""
        rows = _clipped(self._with_seconds(rows, times)).sort("user", maintain_order=True)
        is_sound = _is_sound(rows)
        for some in rows.iter_slices(MAX_SCROBBLES_A_RECORD):
            some.write_json(buffer := BytesIO())
            value = buffer.getvalue()
            fits = len(value) <= min(MAX_RECORD_BYTES, MAX_BYTES_A_SCROBBLE * len(some))
            if fits and (is_sound or _is_sound(some)):
                users = [
                    (NAME.validate_python(it["value"]), it["len"]) for it in some["user"].rle()
                ]
                self.records.append((users[0][0], value))
                for user, count in users:
                    self.accepted[user] += count
            else:
                self._sort_out(value)

    def _sort_out(self, value: bytes) -> None:
        scrobbles, rejections = parse_scrobbles(value, int(time.time()))
        self.records.extend((scrobbles[0].user, each) for each in to_records(scrobbles))
        self.rejected.extend(each._replace(value=each.value[:200]) for each in rejections)
        self.accepted.update([each.user for each in scrobbles])

    def _with_seconds(self, rows: pl.DataFrame, times: TimeReader) -> pl.DataFrame:
        given = rows["listened_at"]
        if "utc_time" in rows.columns and given.count() and given.equals(rows["utc_time"]):
            times.timezone = "UTC"  # the column's name says so
        seconds = times.seconds(given, rows["row"])
        unread = rows.filter(seconds.is_null()).select("row", pl.col("listened_at").cast(pl.String))
        for row, text in unread.iter_rows():
            reason = "bad_time" if text and text.strip() else "missing_field"
            self.rejected.append(left_out(reason, f"row {row} has no date and time", text or ""))
        rows = rows.drop("row", "utc_time", strict=False)
        texts = pl.exclude("listened_at").cast(pl.String)
        return rows.select(texts, listened_at=seconds).drop_nulls("listened_at")


def _is_sound(rows: pl.DataFrame) -> bool:
    """Whether the contract takes every row. It is asked of each distinct name, and of two times."""
    try:
        for name in ("user", "artist", "track"):
            _NAMES.validate_python(rows[name].unique().to_list())
    except (ValidationError, ColumnNotFoundError):
        return False
    times = pl.col("listened_at")
    extremes = rows.select(pl.all().gather(times.arg_min().append(times.arg_max())))
    return not parse_scrobbles(extremes.write_json().encode(), int(time.time()))[1]


def _clipped(rows: pl.DataFrame) -> pl.DataFrame:
    """Without empty columns, and with no text longer than it takes to see that it is too long.

    So a huge optional field does not cost its listen, nor a huge name the memory.
    """
    kept = []
    for column in rows:
        if column.dtype == pl.String and (column.str.len_bytes() > MAX_NAME_LENGTH).any():
            kept.append(column.str.strip_chars().str.head(MAX_NAME_LENGTH + 1))
        elif column.name == "user" or column.null_count() < len(column):
            kept.append(column)
    return pl.DataFrame(kept)
