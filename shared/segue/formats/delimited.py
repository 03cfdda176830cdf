"""CSV with a header, whatever its separator, and the Last.fm 1K layout."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, product
from typing import TextIO

import polars as pl

from segue.contracts.scrobbles import Rejection
from segue.errors import SegueError
from segue.formats.columns import REQUIRED, ROWS_A_CHUNK, Chunk, match_columns, missing_columns

# A title or notes may stand above the header.
_LINES_BEFORE_HEADER = 30
# A user, a time, and twice a MusicBrainz id (or none) with a name.
_LASTFM_1K_ROW = re.compile(r"[^\t]+\t\d[^\t]+:\d\d[^\t]*(\t([\da-f-]{36})?\t[^\t]+){2}\t*")
_LASTFM_1K = ["user", "listened_at", "artist_mbid", "artist", "track_mbid", "track"]


@dataclass(frozen=True)
class _Layout:
    header: list[str]
    separator: str
    first_line: int
    quoted: bool = True


def read_delimited(file: TextIO) -> Iterator[Chunk]:
    size = os.fstat(file.fileno()).st_size
    top = list(islice(file, _LINES_BEFORE_HEADER))
    layout = _find_layout(top)
    places, width = match_columns(layout.header), len(layout.header)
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


def _find_layout(top: list[str]) -> _Layout:
    closest: set[str] = set()
    for (number, line), separator in product(enumerate(top), ",\t;|"):
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        if len(cells) >= len(_LASTFM_1K) and _LASTFM_1K_ROW.fullmatch("\t".join(cells)):
            # The original has no quoting; a copy that a spreadsheet has saved does.
            return _Layout(_LASTFM_1K, separator, 0, quoted=separator != "\t" or line[0] == '"')
        found = set(REQUIRED) & match_columns(cells).keys()
        if len(found) == len(REQUIRED):
            return _Layout(cells, separator, number + 1)
        closest = max(closest, found, key=len)
    raise missing_columns(closest)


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
