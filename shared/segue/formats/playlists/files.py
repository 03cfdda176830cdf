"""Reads playlists from a file of any format, recognised by its content, and writes them."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from segue.catalogue.imported import Holding
from segue.contracts.fields import MAX_NAME_LENGTH, explain, reason_for
from segue.contracts.playlists import MAX_ENTRIES, Entry, PlaylistItem, SavePlaylist
from segue.contracts.scrobbles import Rejection
from segue.errors import SegueError
from segue.formats.faults import naming
from segue.formats.playlists.lines import Line, Shelves, named
from segue.formats.playlists.m3u import is_m3u, read_m3u, write_m3u
from segue.formats.playlists.table import is_playlist_table, read_playlist_table
from segue.formats.playlists.xspf import (
    is_jspf,
    is_xspf,
    read_jspf,
    read_xspf,
    write_jspf,
    write_xspf,
)

# Of a file that holds one playlist, and is read whole.
MAX_BYTES = 20_000_000
_START = 8192

WRITERS: dict[str, Callable[[str, Sequence[PlaylistItem]], str]] = {
    ".m3u": write_m3u,
    ".m3u8": write_m3u,
    ".xspf": write_xspf,
    ".jspf": write_jspf,
}


@dataclass(frozen=True)
class PlaylistFile:
    playlists: list[SavePlaylist]
    rejected: list[Rejection]  # lines that name no song


def holds_playlists(path: Path) -> bool:
    """False for a history, and for whatever cannot be read."""
    try:
        with naming(path):
            return path.is_file() and (_reader(path) is not None or is_playlist_table(path))
    except SegueError:
        return False


def read_playlists(
    path: Path, user: str | None = None, library: Sequence[Holding] = ()
) -> PlaylistFile:
    """A playlist without a title takes the file's. Raises SegueError, naming the file."""
    lists, rejected = defaultdict[str, list[Entry]](list), list[Rejection]()
    shelves = Shelves(library)
    with naming(path):
        for line in _lines(path, rejected):
            line = named(line, shelves)
            title = (line.playlist or "").strip() or path.stem.strip() or "Untitled"
            title = unicodedata.normalize("NFC", title)
            if len(title) > MAX_NAME_LENGTH:
                raise SegueError(f"a playlist's title has over {MAX_NAME_LENGTH:,} characters.")
            if isinstance(entry := _entry(line), Rejection):
                rejected.append(entry)
            elif len(lists[title]) < MAX_ENTRIES:
                lists[title].append(entry)
            else:
                raise SegueError(f'"{title}" has more than {MAX_ENTRIES:,} songs. Split it.')
        return PlaylistFile(
            [_saved(user, title, lists[title]) for title in sorted(lists)], rejected
        )


def write_playlist(path: Path, title: str, items: Sequence[PlaylistItem]) -> None:
    """In the format that the name ends in, as UTF-8. Raises SegueError, naming the file."""
    check_writable(path)
    with naming(path):
        path.write_text(WRITERS[path.suffix.lower()](title, items), encoding="utf-8")


def check_writable(path: Path) -> None:
    with naming(path):
        if path.suffix.lower() not in WRITERS:
            raise SegueError(f"the name must end in one of {', '.join(WRITERS)}.")
        if not path.parent.is_dir():
            raise SegueError("there is no such folder.")


def _reader(path: Path) -> Callable[[bytes], Iterator[Line]] | None:
    with path.open("rb") as file:
        start = file.read(_START).decode("utf-8-sig", "replace")  # it may end within a letter
    if is_xspf(start):
        return read_xspf
    if is_jspf(start):
        return read_jspf
    return read_m3u if is_m3u(start) else None


def _lines(path: Path, rejected: list[Rejection]) -> Iterator[Line]:
    if not path.is_file() or (reader := _reader(path)) is None:
        return read_playlist_table(path, rejected)
    if path.stat().st_size > MAX_BYTES:
        raise SegueError(f"more than {MAX_BYTES // 10**6} MB, which is the limit for a playlist.")
    return reader(path.read_bytes())


def _saved(user: str | None, title: str, entries: list[Entry]) -> SavePlaylist:
    try:
        return SavePlaylist(user=user, title=title, entries=entries)
    except ValidationError as error:
        raise SegueError(f'"{title}": {explain(error)}.') from None


def _entry(line: Line) -> Entry | Rejection:
    fields = {"artist": line.artist, "track": line.track, "album": line.album}
    try:
        return Entry.model_validate(fields)
    except ValidationError as error:
        reason, text = reason_for(error), line.location or line.track or line.artist or ""
        fault = "names no artist and title" if reason == "missing_field" else explain(error)
        advice = ", and the library lacks its file" if line.location else ""
        detail = f"entry {line.number} {fault}{advice}"
        return Rejection(reason, detail, text[:MAX_NAME_LENGTH].encode(errors="replace"))
