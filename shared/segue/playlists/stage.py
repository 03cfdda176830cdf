"""Everything that one playlist is drawn from, all of one version."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Floats, Ints, unit
from segue.catalogue.imported import Imported
from segue.playlists.casebase import CaseBase
from segue.playlists.runs import album_key
from segue.ranking.places import Places
from segue.ranking.repertoire import Repertoire
from segue.ranking.tags import Tags

OUTLINE = 10
_NOTHING = Imported()


@dataclass(frozen=True, eq=False)
class Stage:
    """The case base's songs and artists keep their numbers, and the library's others follow."""

    version: str | None  # the model's name, if there is a map
    base: CaseBase  # with a row for the library's songs too
    repertoire: Repertoire
    tags: Tags
    # For each song, a number that it shares with its other versions.
    work: Ints
    outline: Floats  # the points in the first dimensions only, as unit vectors
    programmed: Ints  # the songs that any programme plays
    schedule: csr_array  # (programmes, programmed): which of those each plays

    @classmethod
    def of(cls, version: str | None, base: CaseBase, imported: Imported = _NOTHING) -> Self:
        """Does all the work that grows with the number of songs, so that no request has to."""
        repertoire = Repertoire.of(base.songs, base.popularity, imported)
        tags = Tags.of(imported.tags, repertoire)
        work = repertoire.songs(repertoire.songs.keys)
        if repertoire.library:
            base = _with_library(base, repertoire, tags)
        outline = unit(base.songs.coordinates[:, :OUTLINE])
        programmed, columns = np.unique(base.programmes.songs, return_inverse=True)
        entries = np.ones(len(columns), np.float32), columns, base.programmes.bounds
        schedule = csr_array(entries, (len(base.programmes.titles), len(programmed)))
        _ = base.hits, base.from_map, base.album_count, base.songs.signature_tracks  # cached
        return cls(version, base, repertoire, tags, work, outline, programmed, schedule)

    def __len__(self) -> int:
        return len(self.work)

    @property
    def points(self) -> Floats:
        return self.base.songs.coordinates

    @property
    def artists(self) -> Ints:
        return self.repertoire.track_artists


def _with_library(base: CaseBase, repertoire: Repertoire, tags: Tags) -> CaseBase:
    """A song that only the library knows lies where its artist does, by plays or by tags."""
    known, points = len(base.on_map), base.songs.coordinates
    more = (0, len(repertoire.titles) - known)
    if more[1]:
        guessed = Places.of(base.songs, tags.vectors).centres[repertoire.track_artists[known:]]
        points = np.vstack([points, unit(guessed)])

    # The library knows better than the scrobbles which album a track is on.
    held = np.array([*(album_key(each.album) for each in repertoire.library), 0])
    keys = held[repertoire.holdings]
    numbers = base.album_count + 1 + np.unique(keys, return_inverse=True)[1]
    return replace(
        base,
        songs=replace(base.songs, coordinates=points),
        on_map=np.pad(base.on_map, more, constant_values=-1),
        albums=np.where(keys != 0, numbers, np.pad(base.albums, more)),
        popularity=np.pad(base.popularity, more, constant_values=1),
        cases=replace(base.cases, holder_bounds=np.pad(base.cases.holder_bounds, more, "edge")),
    )
