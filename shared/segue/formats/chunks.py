"""A file's rows, gathered into tables of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, TypeAlias

import polars as pl

from segue.contracts.scrobbles import Rejection

ROWS_A_CHUNK = 100_000
CHARACTERS_A_CHUNK = 16_000_000

# One row's cells by field, or why it is left out.
Entry: TypeAlias = dict[str, Any] | Rejection
# A row's number, the row, and the characters that it took.
Numbered = tuple[int, Entry, int]


@dataclass(frozen=True)
class Chunk:
    """Some rows of a file, in columns named as their fields, and the row's number."""

    rows: pl.DataFrame
    progress: float  # the share of the file that has been read
    rejected: list[Rejection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def tabulate(
    entries: Iterable[Numbered], fields: Iterable[str], progress: Callable[[], float]
) -> Iterator[Chunk]:
    schema = pl.Schema({"row": pl.Int64, **dict.fromkeys(fields, pl.String)})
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


def left_out(reason: str, detail: str, *shown: object) -> Rejection:
    return Rejection(reason, detail, " - ".join(map(str, shown))[:200].encode(errors="replace"))


def _text(cell: object) -> str | None:
    if isinstance(cell, str):
        # JSON can spell half of a surrogate pair, and UTF-8 cannot.
        return cell if cell.isascii() else cell.encode(errors="replace").decode()
    return str(cell) if isinstance(cell, int | float) else None
