"""Whom a list is for: what they may hear, what each likes, and what is fair between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from segue.arrays import Floats, Ints
from segue.contracts.requests import Options
from segue.playlists.stage import Stage
from segue.playlists.taste import Taste
from segue.ranking.filters import Filter
from segue.ranking.listener import Listener, Said

PERSONAL = 8.0
# How much more a member counts for each song's worth of liking that they are behind.
CATCHING_UP = 4.0


@dataclass(frozen=True)
class Audience:
    """Nobody in particular, one listener, or a group."""

    stage: Stage
    filter: Filter  # what any member dislikes or blocks is barred for all
    members: Sequence[Taste]

    @classmethod
    def of(cls, stage: Stage, listeners: Sequence[Listener], options: Options, now: float) -> Self:
        said = Said.concatenate([each.said for each in listeners or [Listener.nobody()]])
        allowed = Filter.of(stage, said, options, now)
        return cls(stage, allowed, [Taste.of(stage, each, options) for each in listeners])

    def without(self, songs: Ints) -> Self:
        return replace(self, filter=self.filter.without(self.stage.repertoire.songs.keys[songs]))

    def liking(self, songs: Ints) -> Floats:
        """(members, songs), at most 1: the song, its artist and its place count alike."""
        if not self.members:
            return np.empty((0, len(songs)))
        artists, points = self.stage.artists[songs], self.stage.points[songs]
        sums = [
            each.songs[songs] + each.artists[artists] + points @ each.direction
            for each in self.members
        ]
        return np.array(sums) / 3

    def weights(self, enjoyed: Floats) -> Floats:
        """Whoever has had the least so far counts the most, and more until they have caught up."""
        known = np.array([len(each.favourites) > 0 for each in self.members])
        # Somebody whose taste is unknown could never catch up.
        behind = known * (enjoyed.max() - enjoyed)
        return np.asarray(PERSONAL * (1 / len(enjoyed) + CATCHING_UP * behind))

    def favourites(self) -> Ints:
        return np.concatenate([np.empty(0, int), *(each.favourites for each in self.members)])

    def appeal(self, songs: Ints) -> Floats:
        """For a song that stands alone, such as the first. Popularity decides for nobody."""
        fame = np.log(self.stage.base.popularity[songs])
        return least_misery(self.liking(songs)) + fame / 100 if self.members else fame


def least_misery(scores: Floats) -> Floats:
    """Of (members, choices): what the least pleased member gets, and a little of the mean."""
    return np.asarray(0.9 * scores.min(axis=0) + 0.1 * scores.mean(axis=0))
