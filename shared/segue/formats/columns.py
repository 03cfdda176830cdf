"""The columns of a table, under the names that people give them."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import polars as pl

from segue.contracts.scrobbles import Rejection
from segue.errors import SegueError
from segue.formats.members import Unrecognised

ROWS_A_CHUNK = 100_000
CHARACTERS_A_CHUNK = 16_000_000

# Without case or punctuation, the likeliest first: beside a title, "track" is a number.
ARTIST = ("artist", "artistname")
TRACK = ("trackname", "tracktitle", "recordingname", "title", "song", "track")
ALBUM = ("album", "albumname", "releasename")

# One row's cells by field, or why it is left out.
Entry: TypeAlias = dict[str, Any] | Rejection


@dataclass(frozen=True)
class Chunk:
    """Some rows of a file, in columns named as their fields, and the row's number."""

    rows: pl.DataFrame
    progress: float  # the share of the file that has been read
    rejected: list[Rejection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Columns:
    """One kind of table."""

    names: Mapping[str, Sequence[str]]  # by field
    required: Sequence[str]
    advice: str  # for a file that lacks one of those
    # For a layout without a header: the header that a row's cells imply, if they do.
    implied: Callable[[list[str]], list[str] | None] = lambda _: None
    # For JSON that is not flat: the rows of an object, if it has a known shape.
    unnest: Callable[[dict[str, Any]], Iterable[Entry] | None] = lambda _: None

    def match(self, header: Sequence[str]) -> dict[str, int]:
        """The place of each field that the header has."""
        plain = [re.sub(r"[\W_]", "", name.casefold()) for name in header]
        places = {}
        for wanted, names in self.names.items():
            if name := next((name for name in names if name in plain), None):
                if plain.count(name) > 1:
                    raise SegueError(f'two columns are named "{name}". Rename or remove one.')
                places[wanted] = plain.index(name)
        return places

    def require(self, found: Collection[str]) -> None:
        if not all(name in found for name in self.required):
            raise self.missing(found)

    def missing(self, found: Collection[str]) -> SegueError:
        missing = " or ".join(name for name in self.required if name not in found)
        return Unrecognised(f"found no column named {missing}. {self.advice}")


def left_out(reason: str, detail: str, *shown: object) -> Rejection:
    return Rejection(reason, detail, " - ".join(map(str, shown))[:200].encode(errors="replace"))
