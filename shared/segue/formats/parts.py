"""Rows of listens, judged and encoded as records for the imports topic."""

import time
from collections import Counter
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Annotated

import polars as pl
from pydantic import TypeAdapter

from segue.contracts.fields import MAX_NAME_LENGTH, NAME, Name, OrNone
from segue.contracts.scrobbles import (
    MAX_SCROBBLES_A_RECORD,
    Rejection,
    in_records,
    is_in_time,
    parse_scrobbles,
)
from segue.formats.chunks import left_out
from segue.formats.times import TimeReader

_REQUIRED = ("user", "artist", "track")
_NAMES = TypeAdapter(list[Annotated[Name | None, OrNone]])
_GROUPS_A_RECORD = 2000
# So that one group fits a record.
_TIMES_A_GROUP = 50_000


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
        rows, now = _clipped(self._with_seconds(rows, times)), int(time.time())
        in_time = is_in_time(rows["listened_at"].to_numpy(), now)
        groups = _grouped(rows.filter(in_time))
        named = _are_named(groups)
        refused = [rows.filter(~in_time), groups.filter(~named).explode("listened_at")]
        for some in pl.concat(refused, how="diagonal").iter_slices(MAX_SCROBBLES_A_RECORD):
            _, rejections = parse_scrobbles(_as_json(some), now)
            self.rejected.extend(each._replace(value=each.value[:200]) for each in rejections)

        groups = groups.filter(named).sort("user", maintain_order=True)
        for user, count in (
            groups.group_by("user").agg(pl.col("listened_at").list.len().sum()).rows()
        ):
            self.accepted[NAME.validate_python(user)] += count
        for some, value in in_records(groups, _GROUPS_A_RECORD, _as_json):
            self.records.append((some["user"][0], value))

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


def _grouped(rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each listener and spelling, with its times. That is a fourth of the text."""
    share = (pl.int_range(pl.len()) // _TIMES_A_GROUP).alias("share")
    keys = [name for name in rows.columns if name != "listened_at"]
    return rows.group_by(*keys, share, maintain_order=True).agg("listened_at").drop("share")


def _are_named(rows: pl.DataFrame) -> pl.Series:
    """Whether the contract takes each row's names. It is asked once of each distinct one."""
    named = pl.repeat(True, len(rows), eager=True)
    for column in rows.select(_REQUIRED):
        names = column.unique()
        if None in (verdicts := _NAMES.validate_python(names.to_list())):
            taken = pl.Series(verdicts, dtype=pl.String).is_not_null()
            named &= column.is_in(names.filter(taken).implode()).fill_null(False)
    return named


def _as_json(rows: pl.DataFrame) -> bytes:
    rows.write_json(text := BytesIO())
    return text.getvalue()


def _clipped(rows: pl.DataFrame) -> pl.DataFrame:
    """Without empty columns, and with no text longer than it takes to see that it is too long.

    So a huge optional field does not cost its listen, nor a huge name the memory.
    """
    kept = []
    for column in rows:
        if column.dtype == pl.String and (column.str.len_bytes() > MAX_NAME_LENGTH).any():
            text = column.str.strip_chars()
            # A cut that ended in a space would be trimmed, and pass for a whole name.
            cut = text.str.head(MAX_NAME_LENGTH) + "\N{HORIZONTAL ELLIPSIS}"
            kept.append(cut.zip_with(text.str.len_chars() > MAX_NAME_LENGTH, text))
        elif column.name in (*_REQUIRED, "listened_at") or column.null_count() < len(column):
            kept.append(column)
    return pl.DataFrame(kept)
