"""Everything that playlists are made from. It holds listeners' data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from segue.arrays import Floats, Ints, best
from segue.playlists.cases import Cases
from segue.playlists.patterns import Patterns
from segue.playlists.programmes import Programmes
from segue.taste.map import MusicMap

HITS = 4000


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
