"""A line of a playlist file, and the song that it means."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from segue.catalogue.imported import Holding
from segue.catalogue.names import fold
from segue.contracts.music import readings

# "01 ", "1. " or "1-02 - ", but not the beginning of "50 Cent" or "311".
_TRACK_NUMBER = re.compile(r"(?:\d-)?(?:\d\d?\s*[.\-]\s+|0\d\s+)")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


class Line(NamedTuple):
    number: int
    playlist: str | None = None
    artist: str | None = None
    track: str | None = None
    album: str | None = None
    location: str | None = None


class Shelves:
    """Finds the library's tracks by their paths, wherever the music folder is mounted."""

    def __init__(self, library: Sequence[Holding]) -> None:
        self._by_name = defaultdict[str, list[tuple[list[str], Holding]]](list)
        for holding in library:
            if holding.path and (parts := _parts(holding.path)):
                self._by_name[parts[0]].append((parts, holding))

    def find(self, location: str) -> Holding | None:
        """The one track whose path ends most like this. A file's name alone says too little."""
        parts, best = _parts(location), defaultdict(list)
        for theirs, holding in self._by_name.get(parts[0], []) if parts else []:
            pairs = list(zip(parts, theirs, strict=False))
            shared = next((n for n, (a, b) in enumerate(pairs) if a != b), len(pairs))
            if shared >= min(3, len(pairs)):
                best[shared].append(holding)
        found = best[max(best, default=0)]
        return found[0] if len(found) == 1 else None


def named(line: Line, shelves: Shelves) -> Line:
    """The library names a file that it holds. Otherwise the line does, or else the file's name."""
    if not line.location:
        return line
    complete = line.artist and line.track
    # A bare file name, such as "01.mp3", does not overrule what the line says.
    if (held := shelves.find(line.location)) and not (complete and len(_parts(line.location)) < 2):
        return line._replace(artist=held.artist, track=held.track, album=held.album or line.album)
    stem = PurePosixPath(_path(line.location)).stem
    if number := _TRACK_NUMBER.match(stem):
        stem = stem[number.end() :]
    if not complete and len(songs := readings(stem)) == 1:
        return line._replace(artist=line.artist or songs[0][0], track=songs[0][1])
    return line


def one_line(text: str) -> str:
    """Without the characters that would end a line, or that XML cannot hold."""
    return _UNPRINTABLE.sub(" ", text)


def is_url(location: str) -> bool:
    return bool(re.match(r"[a-zA-Z][\w+.\-]+:\S", location))


def _path(location: str) -> str:
    return (unquote(location) if is_url(location) else location).replace("\\", "/")


def _parts(location: str) -> list[str]:
    """From the file's name upwards."""
    return [fold(part) for part in _path(location).split("/")[::-1] if part.strip(".")]
