"""One JSON object a line."""

import os
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import TextIO

import polars as pl
from pydantic_core import from_json

from segue.contracts.scrobbles import Rejection
from segue.formats.columns import ROWS_A_CHUNK, Chunk, Columns


def read_json_lines(file: TextIO, wanted: Columns) -> Iterator[Chunk]:
    schema = pl.Schema({"row": pl.Int64, **dict.fromkeys(wanted.names, pl.String)})
    match = lru_cache(maxsize=1024)(wanted.match)
    size = os.fstat(file.fileno()).st_size
    lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
    found: set[str] = set()
    while some := list(islice(lines, ROWS_A_CHUNK)):
        rows, rejected = [], []
        for number, line in some:
            try:
                value = from_json(line)
            except ValueError:
                value = None
            if not isinstance(value, dict):
                detail = f"line {number} is not a JSON object"
                rejected.append(Rejection("malformed_json", detail, line.strip().encode()))
                continue
            places, cells = match(tuple(value)), list(value.values())
            found.update(places)
            rows.append({"row": number} | {name: _text(cells[at]) for name, at in places.items()})
        wanted.require(found)
        yield Chunk(pl.from_dicts(rows, schema), file.buffer.tell() / size, rejected)


def _text(cell: object) -> str | None:
    return str(cell) if isinstance(cell, str | int | float) else None
