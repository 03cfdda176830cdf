"""The columns of a table of listens, under the names that people give them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import polars as pl

from segue.contracts.scrobbles import Rejection
from segue.errors import SegueError

ROWS_A_CHUNK = 100_000
REQUIRED = ("listened_at", "artist", "track")

# Without case or punctuation, the likeliest first: beside a title, "track" is a number.
_NAMES = {
    "user": ("user", "username", "userid", "listener"),
    "listened_at": ("listenedat", "uts", "timestamp", "playedat", "datetime", "time", "date"),
    "artist": ("artist", "artistname"),
    "track": ("trackname", "tracktitle", "title", "song", "track"),
    "album": ("album", "albumname", "releasename"),
    "duration": ("duration",),
    "artist_mbid": ("artistmbid",),
    "track_mbid": ("trackmbid",),
    "track_id": ("trackid",),
    "skipped": ("skipped",),
}
FIELDS = tuple(_NAMES)


@dataclass(frozen=True)
class Chunk:
    """Some rows of a file, in columns named as a scrobble's fields, and the row's number."""

    rows: pl.DataFrame
    progress: float  # the share of the file that has been read
    rejected: list[Rejection] = field(default_factory=list)


def match_columns(header: Sequence[str]) -> dict[str, int]:
    """The place of each field that the header has."""
    plain = [re.sub(r"[\W_]", "", name.casefold()) for name in header]
    places = {}
    for wanted, names in _NAMES.items():
        if name := next((name for name in names if name in plain), None):
            if plain.count(name) > 1:
                raise SegueError(f'two columns are named "{name}". Rename or remove one.')
            places[wanted] = plain.index(name)
    return places


def require_columns(found: Collection[str]) -> None:
    if not all(name in found for name in REQUIRED):
        raise missing_columns(found)


def missing_columns(found: Collection[str]) -> SegueError:
    missing = " or ".join(name for name in REQUIRED if name not in found)
    return SegueError(
        f"found no column named {missing}. Segue reads Parquet, CSV and JSON Lines with the "
        "columns user, listened_at, artist and track, and Last.fm 1K's layout."
    )
