"""Where distances between songs are measured: on the map, or on the fine map."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from segue.arrays import Floats, Ints, best
from segue.playlists.draft import Draft, is_crowded
from segue.playlists.stage import Stage
from segue.taste.atlas import Atlas

NEARBY = 100


@dataclass(frozen=True)
class Space:
    """Songs go by the stage's numbers. Without an atlas this is the fine map."""

    stage: Stage
    atlas: Atlas | None
    fine: Floats  # each song's point, where there is no atlas

    @classmethod
    def holding(cls, stage: Stage, atlas: Atlas | None, songs: list[int]) -> Self:
        """The map, if it has all these songs."""
        return cls(stage, atlas if (stage.base.on_map[songs] >= 0).all() else None, stage.points)

    def coarse(self) -> Self:
        """In many dimensions unlike songs are all equally far apart, with nothing between them."""
        return replace(self, fine=self.stage.outline)

    @property
    def songs(self) -> Ints:
        return self.stage.base.from_map if self.atlas else np.arange(len(self.stage))

    def points(self, songs: Ints) -> Floats:
        if self.atlas is None:
            return self.fine[songs]
        return self.atlas.map.coordinates[self.stage.base.on_map[songs]]

    def distances(self, songs: Ints, point: Floats) -> Floats:
        if self.atlas is None and len(songs) > len(self.stage) // 8:
            # These are unit vectors, and copying rows costs more than multiplying all of them.
            along = (self.fine @ point.astype(np.float32))[songs]
            return np.asarray(np.sqrt((1 + point @ point - 2 * along).clip(min=0)))
        offsets = self.points(songs) - point
        return np.asarray(np.sqrt(np.einsum("nd,nd->n", offsets, offsets)))

    def nearest(self, point: Floats, count: int, among: Ints | None = None) -> Ints:
        if self.atlas and among is None:
            return self.stage.base.from_map[self.atlas.tracks.nearest(point, count)]
        songs = self.songs if among is None else among
        return songs[best(-self.distances(songs, point), count)]

    def extend(
        self,
        draft: Draft,
        point: Floats,
        songs: Ints,
        bonus: Callable[[Ints], Floats],
        reason: Callable[[int], str],
    ) -> bool:
        """Adds the best of `songs`, or of the nearest that fit where none of them does.

        `bonus` is the method's own part of the score. False where no song is left.
        """
        scores = draft.scores(songs) + bonus(songs)
        if is_crowded(scores.max(initial=-np.inf)):
            songs = self.nearest(point, NEARBY, draft.roomiest(self.songs))
            if not len(songs):
                return False
            scores = draft.scores(songs) + bonus(songs)
        song = int(songs[scores.argmax()])
        draft.add(song, float(scores.max()), reason(song))
        return True
