"""CSV, whatever its separator."""

import csv
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, product
from typing import TextIO

import polars as pl

from segue.contracts.scrobbles import Rejection
from segue.errors import SegueError
from segue.formats.columns import ROWS_A_CHUNK, Chunk, Columns

# A title or notes may stand above the header.
_LINES_BEFORE_HEADER = 30


@dataclass(frozen=True)
class _Layout:
    header: list[str]
    separator: str
    first_line: int
    quoted: bool = True


def read_delimited(file: TextIO, wanted: Columns) -> Iterator[Chunk]:
    size = os.fstat(file.fileno()).st_size
    top = list(islice(file, _LINES_BEFORE_HEADER))
    layout = _find_layout(top, wanted)
    places, width = wanted.match(layout.header), len(layout.header)
    schema = dict.fromkeys(places, pl.String)
    records = _records(chain(top[layout.first_line :], file), layout)
    while some := list(islice(records, ROWS_A_CHUNK)):
        numbers, rows, rejected = [], [], []
        for number, cells in some:
            if len(cells) > width and "".join(cells[width:]).strip():
                detail = f"line {number} has {len(cells)} fields, not {width}"
                text = layout.separator.join(cells)
                rejected.append(Rejection("malformed_row", detail, text.encode()))
            elif cells != layout.header and "".join(cells).strip():
                numbers.append(number)
                rows.append(cells + [""] * (width - len(cells)))
        columns = {name: [row[place] for row in rows] for name, place in places.items()}
        table = pl.DataFrame(columns, schema).with_columns(row=pl.Series(numbers, dtype=pl.Int64))
        yield Chunk(table, file.buffer.tell() / size, rejected)


def _find_layout(top: list[str], wanted: Columns) -> _Layout:
    closest: set[str] = set()
    for (number, line), separator in product(enumerate(top), ",\t;|"):
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        if header := wanted.implied(cells):
            # Such a dump has no quoting; a copy that a spreadsheet has saved does.
            return _Layout(header, separator, 0, quoted=separator != "\t" or line[0] == '"')
        found = set(wanted.required) & wanted.match(cells).keys()
        if len(found) == len(wanted.required):
            return _Layout(cells, separator, number + 1)
        closest = max(closest, found, key=len)
    raise wanted.missing(closest)


def _records(lines: Iterable[str], layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line number, and its cells."""
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(
        remembered(),
        delimiter=layout.separator,
        quoting=csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE,
        strict=True,
        skipinitialspace=True,
    )
    while True:
        number = layout.first_line + reader.line_num + 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if len(taken) > 1:
                raise _open_quote(number) from None
            # Quotes that are part of a name, as in: "Heroes" (live)
            cells = taken[0].rstrip("\r\n").split(layout.separator)
        if len(taken) > 1 and all(
            line.count(layout.separator) >= len(layout.header) - 1 for line in taken
        ):
            raise _open_quote(number)
        yield number, cells


def _open_quote(line: int) -> SegueError:
    return SegueError(
        f"a quote opened on line {line} swallows the lines after it. Close it, or remove it."
    )
