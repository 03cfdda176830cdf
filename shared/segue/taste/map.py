"""The map of music: a point for each track, close to the tracks that are played with it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import scipy  # which loads its parts on first use, and most commands use none

from segue.arrays import Floats, Ints, find
from segue.catalogue.aliases import Aliases

# Root mean square distance of plays from their centre. Distance thresholds rely on it.
SPREAD = 150.0


@dataclass(frozen=True, eq=False)
class MusicMap:
    """Tracks and artists are numbered by their place in the sorted `track_keys`, `artist_keys`."""

    track_keys: Ints
    coordinates: Floats  # (tracks, dimensions)
    track_artists: Ints
    track_listeners: Ints  # how many have played each track
    titles: list[str]
    artist_keys: Ints
    artist_names: list[str]
    # Other names of these tracks and artists.
    track_aliases: Aliases = field(default_factory=Aliases.of)
    artist_aliases: Aliases = field(default_factory=Aliases.of)

    @classmethod
    def blank(cls) -> Self:
        """The map before there is a model: nothing is on it."""
        keys, numbers = np.empty(0, np.uint64), np.empty(0, np.int32)
        return cls(keys, np.empty((0, 1), np.float32), numbers, numbers, [], keys, [])

    @property
    def dimensions(self) -> int:
        return int(self.coordinates.shape[1])

    def tracks(self, keys: Ints) -> Ints:
        """The number of each track, or -1 where the map lacks it."""
        return find(self.track_keys, self.track_aliases(keys))

    def artists(self, keys: Ints) -> Ints:
        """The number of each artist, or -1 where the map lacks them."""
        return find(self.artist_keys, self.artist_aliases(keys))

    def artist_of(self, track: int) -> str:
        return self.artist_names[int(self.track_artists[track])]

    @cached_property
    def signature_tracks(self) -> Ints:
        """For each artist, the track with the most listeners."""
        order = np.lexsort((-self.track_listeners, self.track_artists))
        return order[np.searchsorted(self.track_artists[order], np.arange(len(self.artist_keys)))]

    @cached_property
    def artist_centres(self) -> Floats:
        """For each artist, the centre of their tracks, weighted by listeners."""
        tracks = np.arange(len(self.track_keys))
        weights = scipy.sparse.csr_array((self.track_listeners * 1.0, (self.track_artists, tracks)))
        return np.asarray(weights @ self.coordinates / weights.sum(axis=1)[:, None], np.float32)
