"""The columns of a table, under the names that people give them."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from segue.errors import SegueError
from segue.formats.chunks import Entry
from segue.formats.faults import Unrecognised

# Without case or punctuation, the likeliest first: beside a title, "track" is a number.
ARTIST = ("artist", "artistname")
TRACK = ("trackname", "tracktitle", "recordingname", "title", "song", "track")
ALBUM = ("album", "albumname", "releasename")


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
