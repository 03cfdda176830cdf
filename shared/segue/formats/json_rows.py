"""JSON objects as the rows of a table."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

import polars as pl

from segue.contracts.scrobbles import Rejection
from segue.errors import SegueError
from segue.formats.columns import CHARACTERS_A_CHUNK, ROWS_A_CHUNK, Chunk, Columns, Entry
from segue.formats.json_values import values_in
from segue.formats.members import Member, Unrecognised

# A row's number, the row, and the characters that it took.
Numbered = tuple[int, Entry, int]


def read_json(member: Member, wanted: Columns) -> Iterator[Chunk]:
    found: set[str] = set()
    try:
        for chunk in tabulate(_entries(member, wanted, found), wanted, member.progress):
            wanted.require(found)
            yield chunk
    except SegueError as error:
        if found.issuperset(wanted.required):
            raise
        raise Unrecognised(str(error)) from None


def tabulate(
    entries: Iterable[Numbered], wanted: Columns, progress: Callable[[], float]
) -> Iterator[Chunk]:
    schema = pl.Schema({"row": pl.Int64, **dict.fromkeys(wanted.names, pl.String)})
    entries = iter(entries)
    for first in entries:
        rows, rejected, size = [], [], 0
        for number, entry, length in chain([first], islice(entries, ROWS_A_CHUNK - 1)):
            if isinstance(entry, Rejection):
                rejected.append(entry)
            else:
                rows.append({name: _text(cell) for name, cell in entry.items()} | {"row": number})
            if (size := size + length) > CHARACTERS_A_CHUNK:
                break
        yield Chunk(pl.from_dicts(rows, schema), progress(), rejected)


def _entries(member: Member, wanted: Columns, found: set[str]) -> Iterator[Numbered]:
    """`found` gathers the fields that the file has."""
    match = lru_cache(maxsize=64)(wanted.match)
    for number, value, length in values_in(member):
        if isinstance(value, Rejection):
            yield number, value, length
        elif not isinstance(value, dict):
            detail = f"entry {number} is not a JSON object"
            yield number, Rejection("malformed_json", detail, ascii(value)[:200].encode()), length
        elif (entries := wanted.unnest(value)) is not None:
            found.update(wanted.required)
            for entry in entries:
                yield number, entry, length
                length = 0
        else:
            places, cells = match(tuple(value)), list(value.values())
            found.update(places)
            yield number, {name: cells[at] for name, at in places.items()}, length


def _text(cell: object) -> str | None:
    if isinstance(cell, str):
        # JSON can spell half of a surrogate pair, and UTF-8 cannot.
        return cell if cell.isascii() else cell.encode(errors="replace").decode()
    return str(cell) if isinstance(cell, int | float) else None
