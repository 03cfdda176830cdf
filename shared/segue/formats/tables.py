"""A table in any of the formats, recognised by its content."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from segue.errors import SegueError
from segue.formats.chunks import Chunk
from segue.formats.columns import Columns
from segue.formats.delimited import read_delimited
from segue.formats.faults import Unrecognised
from segue.formats.json_rows import read_json
from segue.formats.json_values import is_json
from segue.formats.members import Member
from segue.formats.parquet import MAGIC, read_parquet

# Of a table that is held in memory, as every recommender holds the tags and the library.
MAX_ROWS = 2_000_000


def read_table(path: Path, columns: Columns) -> Iterator[Chunk]:
    """Use it inside `naming`."""
    with Member.open(path) as member:
        yield from table_in(member, columns)


def table_in(member: Member, columns: Columns) -> Iterator[Chunk]:
    if member.start.startswith(MAGIC):
        return read_parquet(member, columns)
    if b"\0" in member.start[:32]:
        raise Unrecognised("not Parquet or UTF-8 text. Save it as UTF-8.")
    if not member.opening.strip():
        raise Unrecognised("the file is empty.")
    return (read_json if is_json(member.opening) else read_delimited)(member, columns)


def as_texts(rows: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    """Every field, trimmed; null where it is blank or absent."""
    texts = (
        pl.col(name).cast(pl.String).str.strip_chars().replace("", None)
        if name in rows.columns
        else pl.lit(None).alias(name)
        for name in columns.names
    )
    return rows.select("row", *texts)


def check_size(rows: int) -> None:
    if rows > MAX_ROWS:
        raise SegueError(f"more than {MAX_ROWS:,} rows, which is the limit.")
