"""The operator's files: artists' tags, and the library."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from segue.catalogue.imported import Holding, Tagging, tag_key
from segue.contracts.fields import MAX_NAME_LENGTH
from segue.contracts.scrobbles import Rejection
from segue.errors import SegueError
from segue.formats.columns import ALBUM, ARTIST, TRACK, Columns
from segue.formats.faults import naming
from segue.formats.tables import as_texts, check_size, read_table

_MAX_PATH_LENGTH = 4096
_WHOLE = re.compile(r"\d+\.0")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")

_TAGS = Columns(
    {"artist": ARTIST, "tag": ("tag", "tags", "tagname", "genre", "genres", "mood")},
    required=("artist", "tag"),
    advice="Tags are Parquet, CSV or JSON Lines with the columns artist and tag.",
)
_LIBRARY = Columns(
    {
        "id": ("trackid", "songid", "id"),
        "artist": ARTIST,
        "track": (*TRACK[:-1], "name", TRACK[-1]),
        "album": ALBUM,
        "path": ("path", "filepath", "location", "file", "filename", "url"),
    },
    required=("id", "artist", "track"),
    advice="A library is Parquet, CSV or JSON Lines with the columns id, artist, track and path.",
)

Row = TypeVar("Row", Tagging, Holding)


@dataclass
class Contents(Generic[Row]):
    rows: list[Row] = field(default_factory=list)
    accepted: int = 0  # of the files' rows
    rejected: list[tuple[Path, Rejection]] = field(default_factory=list)


def read_tags(paths: Sequence[Path]) -> Contents[Tagging]:
    """Raises SegueError, naming the file, where one cannot be read."""
    contents = Contents[Tagging]()
    for _, _, (artist, cell) in _rows(paths, _TAGS, contents):
        tags = [tag.strip() for tag in re.split("[;,]", cell) if tag_key(tag)]
        contents.rows += [Tagging(artist, tag) for tag in tags]
    return contents


def read_library(paths: Sequence[Path]) -> Contents[Holding]:
    """Raises SegueError, naming the file, where one cannot be read or an id is in doubt."""
    contents, by_id = Contents[Holding](), dict[str, Holding]()
    for path, number, cells in _rows(paths, _LIBRARY, contents):
        holding = Holding(*cells)
        if _ROUNDED.fullmatch(holding.id):
            raise SegueError(
                f'{path}: a spreadsheet has rounded the id "{holding.id}" (row {number}). '
                "Save that column as text."
            )
        if (first := by_id.setdefault(holding.id, holding))[:3] != holding[:3]:
            raise SegueError(
                f'{path}: the id "{holding.id}" (row {number}) is also that of '
                f'"{first.artist} - {first.track}". Give each track its own.'
            )
    contents.rows += by_id.values()
    if all(map(_WHOLE.fullmatch, by_id)):  # a column of numbers that was saved as decimals
        contents.rows = [each._replace(id=each.id[:-2]) for each in contents.rows]
    return contents


def _rows(
    paths: Sequence[Path], columns: Columns, contents: Contents[Any]
) -> Iterator[tuple[Path, int, list[Any]]]:
    """Each good row's file, number and cells. All rows are counted in `contents`."""
    for path in paths:
        with naming(path):
            for chunk in read_table(path, columns):
                contents.rejected += [(path, each) for each in chunk.rejected]
                check_size(contents.accepted + len(contents.rejected) + len(chunk.rows))
                for number, *cells in as_texts(chunk.rows, columns).iter_rows():
                    if fault := _fault(
                        number, dict(zip(columns.names, cells, strict=True)), columns
                    ):
                        contents.rejected.append((path, fault))
                    else:
                        contents.accepted += 1
                        yield path, number, cells


def _fault(number: int, cells: dict[str, str | None], columns: Columns) -> Rejection | None:
    for name, cell in cells.items():
        limit = _MAX_PATH_LENGTH if name == "path" else MAX_NAME_LENGTH
        if cell is None and name in columns.required:
            row = ", ".join(filter(None, cells.values()))
            return Rejection("missing_field", f"row {number} has no {name}", row.encode())
        if cell and len(cell) > limit:
            detail = f"the {name} of row {number} has more than {limit:,} characters"
            return Rejection("too_large", detail, cell[:limit].encode())
    return None
