"""Parquet with named columns."""

from collections.abc import Iterator

import polars as pl

from segue.formats.chunks import ROWS_A_CHUNK, Chunk
from segue.formats.columns import Columns
from segue.formats.members import Member

MAGIC = b"PAR1"


def read_parquet(member: Member, wanted: Columns) -> Iterator[Chunk]:
    with member.on_disk() as path:
        table = pl.scan_parquet(path, glob=False)
        places = wanted.match(table.collect_schema().names())
        wanted.require(places)
        total = table.select(pl.len()).collect().item()
        table = table.select(pl.nth(place).alias(name) for name, place in places.items())
        for first in range(0, total, ROWS_A_CHUNK):
            rows = table.slice(first, ROWS_A_CHUNK).collect().with_row_index("row", first + 1)
            yield Chunk(rows, (first + len(rows)) / total if member.path else member.progress())
