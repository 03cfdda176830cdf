"""Parquet with named columns."""

from collections.abc import Iterator

import polars as pl

from segue.errors import SegueError
from segue.formats.chunks import ROWS_A_CHUNK, Chunk
from segue.formats.columns import Columns
from segue.formats.members import Member

MAGIC = b"PAR1"
_MOST_DAYS = 2_900_000  # from 1970


def read_parquet(member: Member, wanted: Columns) -> Iterator[Chunk]:
    try:
        yield from _chunks(member, wanted)
    except pl.exceptions.PanicException:  # Polars trusts what the file says of itself
        raise SegueError("the file is damaged.") from None


def _chunks(member: Member, wanted: Columns) -> Iterator[Chunk]:
    with member.on_disk() as path:
        table = pl.scan_parquet(path, glob=False)
        places = wanted.match((schema := table.collect_schema()).names())
        wanted.require(places)
        total = table.select(pl.len()).collect().item()
        kinds = schema.dtypes()
        table = table.select(
            _within_the_calendar(pl.nth(place), kinds[place]).alias(name)
            for name, place in places.items()
        )
        for first in range(0, total, ROWS_A_CHUNK):
            rows = table.slice(first, ROWS_A_CHUNK).collect().with_row_index("row", first + 1)
            yield Chunk(rows, (first + len(rows)) / total if member.path else member.progress())


def _within_the_calendar(column: pl.Expr, kind: pl.DataType) -> pl.Expr:
    """Polars panics at a date beyond it, as where nanoseconds were saved as milliseconds."""
    if kind == pl.Date:
        most = _MOST_DAYS
    elif isinstance(kind, pl.Datetime) and kind.time_unit != "ns":
        most = _MOST_DAYS * 86_400 * {"ms": 10**3, "us": 10**6}[kind.time_unit]
    else:
        return column
    return column.to_physical().clip(-most, most).cast(kind)
