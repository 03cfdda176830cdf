"""CSV, whatever its separator."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, product

import polars as pl

from segue.contracts.scrobbles import Rejection
from segue.errors import SegueError
from segue.formats.chunks import CHARACTERS_A_CHUNK, ROWS_A_CHUNK, Chunk
from segue.formats.columns import Columns
from segue.formats.members import MAX_ENTRY, Member, lines_of

# A title or notes may stand above the header.
_LINES_BEFORE_HEADER = 30
# Of a record with line breaks in its cells. A longer one has a stray quote.
_MAX_BROKEN_RECORD = 131_072


@dataclass(frozen=True)
class _Layout:
    header: list[str]
    separator: str
    first_line: int
    quoted: bool = True


def read_delimited(member: Member, wanted: Columns) -> Iterator[Chunk]:
    top = list(islice(io.StringIO(member.opening, newline=""), _LINES_BEFORE_HEADER))
    layout = _find_layout(top, wanted)
    places, width = wanted.match(layout.header), len(layout.header)
    schema = dict.fromkeys(places, pl.String)
    with member.text() as file:
        records = _records(islice(lines_of(file), layout.first_line, None), layout)
        while first := next(records, None):
            numbers, rows, rejected, size = [], [], [], 0
            for number, cells, length in chain([first], islice(records, ROWS_A_CHUNK - 1)):
                if len(cells) > width and "".join(cells[width:]).strip():
                    detail = f"line {number} has {len(cells)} fields, not {width}"
                    text = layout.separator.join(cells)
                    rejected.append(Rejection("malformed_row", detail, text.encode()))
                elif cells != layout.header and "".join(cells).strip():
                    numbers.append(number)
                    rows.append(cells + [""] * (width - len(cells)))
                if (size := size + length + width) > CHARACTERS_A_CHUNK:
                    break
            columns = {name: [row[place] for row in rows] for name, place in places.items()}
            table = pl.DataFrame(columns, schema).with_columns(
                row=pl.Series(numbers, dtype=pl.Int64)
            )
            yield Chunk(table, member.progress(), rejected)


def _find_layout(top: list[str], wanted: Columns) -> _Layout:
    closest: set[str] = set()
    for (number, line), separator in product(enumerate(top), ",\t;|"):
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        if implied := wanted.implied(cells):
            above = csv.reader(top[:number], delimiter=separator)
            # A full row above it is a header in other words, whose order may be any.
            if not any(len(each) >= len(implied) and all(each) for each in above if _worded(each)):
                # Such a dump has no quoting; a copy that a spreadsheet has saved does.
                return _Layout(implied, separator, 0, quoted=separator != "\t" or line[0] == '"')
        found = set(wanted.required) & wanted.match(cells).keys()
        if len(found) == len(wanted.required):
            return _Layout(cells, separator, number + 1)
        closest = max(closest, found, key=len)
    raise wanted.missing(closest)


def _worded(cells: list[str]) -> bool:
    return not any(map(str.isdigit, "".join(cells)))


def _records(lines: Iterable[str], layout: _Layout) -> Iterator[tuple[int, list[str], int]]:
    """Each record's first line number, its cells and its length."""
    taken: list[str] = []
    length = 0

    def remembered() -> Iterator[str]:
        nonlocal length
        for line in lines:
            if (length := length + len(line)) > MAX_ENTRY:
                raise _open_quote(number)
            taken.append(line)
            yield line

    csv.field_size_limit(MAX_ENTRY)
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
        length = 0
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if len(taken) > 1:
                raise _open_quote(number) from None
            # Quotes that are part of a name, as in: "Heroes" (live)
            cells = taken[0].rstrip("\r\n").split(layout.separator)
        if len(taken) > 1 and (
            length > _MAX_BROKEN_RECORD
            or all(line.count(layout.separator) >= len(layout.header) - 1 for line in taken)
        ):
            raise _open_quote(number)
        yield number, cells, length


def _open_quote(line: int) -> SegueError:
    return SegueError(
        f"a quote opened on line {line} swallows the lines after it. Close it, or remove it."
    )
