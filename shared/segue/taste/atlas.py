"""The map with its index: what lies near a point."""

from dataclasses import dataclass

import numpy as np

from segue.arrays import Floats, Ints, number
from segue.taste.map import MusicMap
from segue.taste.neighbours import NeighbourGraph

_TRACKS_A_PLACE = 50
# A point further than this from the songs around it lies in a hole.
MAX_GAP = 80.0
_TRACKS_A_SHORE = 20


@dataclass(frozen=True)
class Atlas:
    map: MusicMap
    tracks: NeighbourGraph

    def landmarks(self, point: Floats, count: int = 3) -> list[str]:
        """The artists by whom a place is best known."""
        return [self.map.artist_names[n] for n in self.landmark_artists(point, count).tolist()]

    def landmark_artists(self, point: Floats, count: int = 3) -> Ints:
        near = self.tracks.nearest(point, _TRACKS_A_PLACE)
        artists, which = number(self.map.track_artists[near])
        audience = np.bincount(which, self.map.track_listeners[near])
        return artists[np.argsort(-audience, kind="stable")[:count]]

    def out_of_holes(self, point: Floats) -> Floats:
        """`point`, moved toward the nearest cluster of songs until it is within `MAX_GAP`."""
        near = self.map.coordinates[self.tracks.nearest(point, _TRACKS_A_SHORE)]
        # The most central of the nearest songs. The very nearest may be a stray in the hole, and
        # their mean lies in it where they surround it.
        shore = near[np.linalg.norm(near - near.mean(axis=0), axis=1).argmin()]
        gap = np.linalg.norm(point - shore)
        return point if gap <= MAX_GAP else np.asarray(shore + (point - shore) * MAX_GAP / gap)
