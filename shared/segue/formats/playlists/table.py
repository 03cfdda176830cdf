"""Playlists as a table: a row a song, as in Exportify's CSV."""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from segue.contracts.scrobbles import Rejection
from segue.errors import SegueError
from segue.formats.columns import ALBUM, ARTIST, TRACK, Columns
from segue.formats.histories import LISTENS
from segue.formats.playlists.lines import Line
from segue.formats.tables import as_texts, check_size, read_table

_COLUMNS = Columns(
    {
        "playlist": ("playlist", "playlistname", "playlisttitle", "playlistid"),
        "position": ("position", "pos", "order"),
        "artist": (*ARTIST, "artistnames"),
        "track": TRACK,
        "album": ALBUM,
        "track_uri": ("trackuri",),
        "artist_uris": ("artisturis",),
        "played": LISTENS.names["listened_at"],
    },
    required=("artist", "track"),
    advice="Playlists are M3U, XSPF or JSPF, or a table with playlist, position, artist and track.",
)
_COMMA = re.compile(r"(?<!\\),")


def is_playlist_table(path: Path) -> bool:
    """A table that says when its songs were played is a history."""
    for chunk in read_table(path, _COLUMNS):
        found = {name for name in chunk.rows.columns if chunk.rows[name].is_not_null().any()}
        return "played" not in found and bool(found & {"playlist", "position", "track_uri"})
    return False


def read_playlist_table(path: Path, rejected: list[Rejection]) -> Iterator[Line]:
    """In order of position, where there is one. Use it inside `naming`."""
    parts = []
    for chunk in read_table(path, _COLUMNS):
        rejected += chunk.rejected
        parts.append(as_texts(chunk.rows, _COLUMNS))
        check_size(sum(map(len, parts)))
    if not parts:
        return
    rows = pl.concat(parts).with_columns(place=pl.col("position").cast(pl.Float64, strict=False))
    _check(rows)
    for row in rows.sort("place", maintain_order=True).iter_rows(named=True):
        artist = row["artist"]
        if artist and row["track_uri"]:
            artist = _first_artist(artist, row["artist_uris"])
        yield Line(row["row"], row["playlist"], artist, row["track"], row["album"])


def _check(rows: pl.DataFrame) -> None:
    """A song whose playlist or place is in doubt would silently change an order."""
    rows = rows.filter(pl.col("artist").is_not_null() & pl.col("track").is_not_null())
    whole = pl.col("position").str.contains(r"^\d+(\.0{1,2})?$").fill_null(False)
    if rows["position"].is_not_null().any() and len(bad := rows.filter(~whole)):
        number, position = bad["row"][0], (bad["position"][0] or "")[:50]
        raise SegueError(f'the position "{position}" (row {number}) is no plain whole number.')
    if 0 < rows["playlist"].null_count() < len(rows):
        number = rows.filter(pl.col("playlist").is_null())["row"][0]
        raise SegueError(f"row {number} names no playlist. Fill in that column on every row.")


def _first_artist(names: str, uris: str | None) -> str:
    """Exportify lists all of a song's artists, and scrobbles go by the first.

    It parts them by semicolons, or by commas, which the number of URIs tells from a name's own.
    """
    parts = _COMMA.split(names) if uris else names.split(";")
    if uris and len(parts) != len(uris.split(",")):
        parts = [names]
    return parts[0].replace("\\,", ",")
