"""Everything that playlists are made from. It holds listeners' data."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any, Self, TypeVar, get_type_hints

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json, to_json

from segue.arrays import Floats, Ints
from segue.playlists.cases import Cases
from segue.playlists.patterns import Patterns
from segue.playlists.programmes import Programmes
from segue.playlists.tallies import best
from segue.taste.map import MusicMap

HITS = 4000

_Part = TypeVar("_Part")


@dataclass(frozen=True, eq=False)
class CaseBase:
    # The fine map: the map's tracks and the playlists' songs, as unit vectors. It has its own
    # numbering, which is the one that all playlist code means by a song or an artist.
    songs: MusicMap
    on_map: Ints  # each song's number on the map, or -1
    albums: Ints  # each song's album, numbered from 1, or 0 where it is unknown
    popularity: Floats  # how many sources have each song in a sequence, plus one
    patterns: Patterns
    cases: Cases
    programmes: Programmes

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Fit for `np.savez` without pickles."""
        return _flatten(self, "")

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return _assemble(cls, arrays, "")

    @cached_property
    def from_map(self) -> Ints:
        """For each track on the map, its song. Both are in order of their keys."""
        return np.flatnonzero(self.on_map >= 0)

    @cached_property
    def hits(self) -> tuple[Ints, Floats]:
        """The most popular songs and their points: few enough to search for every request."""
        songs = best(self.popularity, HITS)
        return songs, self.songs.coordinates[songs]

    @cached_property
    def album_count(self) -> int:
        return int(self.albums.max())


def _flatten(part: Any, prefix: str) -> dict[str, NDArray[Any]]:
    arrays: dict[str, NDArray[Any]] = {}
    for field in fields(part):
        name, value = prefix + field.name, getattr(part, field.name)
        if is_dataclass(value):
            arrays |= _flatten(value, f"{name}.")
        elif isinstance(value, np.ndarray):
            arrays[name] = value
        else:
            arrays[f"{name}.json"] = np.frombuffer(to_json(value), np.uint8)
    return arrays


def _assemble(kind: type[_Part], arrays: Mapping[str, NDArray[Any]], prefix: str) -> _Part:
    values: dict[str, Any] = {}
    for field, hint in get_type_hints(kind).items():
        name = prefix + field
        if isinstance(hint, type) and is_dataclass(hint):
            values[field] = _assemble(hint, arrays, f"{name}.")
        elif name in arrays:
            values[field] = arrays[name]
        else:
            values[field] = from_json(arrays[f"{name}.json"].tobytes())
    return kind(**values)
