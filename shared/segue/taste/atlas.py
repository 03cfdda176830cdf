"""The map with its index: what lies near a point."""

from dataclasses import dataclass

import numpy as np

from segue.arrays import Floats
from segue.taste.map import MusicMap
from segue.taste.neighbours import NeighbourGraph

_TRACKS_A_PLACE = 50


@dataclass(frozen=True)
class Atlas:
    map: MusicMap
    tracks: NeighbourGraph

    def landmarks(self, point: Floats, count: int = 3) -> list[str]:
        """The artists by whom a place is best known."""
        near = self.tracks.nearest(point, _TRACKS_A_PLACE)
        artists, which = np.unique(self.map.track_artists[near], return_inverse=True)
        audience = np.bincount(which, self.map.track_listeners[near])
        best = artists[np.argsort(-audience, kind="stable")[:count]]
        return [self.map.artist_names[artist] for artist in best.tolist()]
