"""Rows of listens, judged and encoded as records for the scrobbles topic."""

import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from segue.contracts.fields import MAX_NAME_LENGTH
from segue.contracts.scrobbles import (
    MAX_RECORD_BYTES,
    MAX_SCROBBLES_A_RECORD,
    Rejection,
    Scrobble,
    parse_scrobbles,
    to_records,
)
from segue.formats.columns import left_out
from segue.formats.times import TimeReader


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

    @property
    def scrobbles(self) -> list[Scrobble]:
        """Parsed anew: keeping so many objects would have the garbage collector slow an import."""
        now = int(time.time())
        return [each for _, value in self.records for each in parse_scrobbles(value, now)[0]]

    def add(self, rows: pl.DataFrame, times: TimeReader) -> None:
        """Judges rows by the service's own rules, so that what is accepted here is stored there."""
        rows = _clipped(self._with_seconds(rows, times)).sort("user", maintain_order=True)
        for some in rows.iter_slices(MAX_SCROBBLES_A_RECORD):
            value = some.write_json().encode()
            scrobbles, rejections = parse_scrobbles(value, int(time.time()))
            whole = not rejections and len(value) <= MAX_RECORD_BYTES
            values = [value] if whole else to_records(scrobbles)
            self.records.extend((scrobbles[0].user, each) for each in values if scrobbles)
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
