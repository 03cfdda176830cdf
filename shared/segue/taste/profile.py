"""What every strategy knows of the listener who asks."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Bools, Floats, Ints, Table, starts_run
from segue.history.calendar import week_of
from segue.history.plays import Plays
from segue.taste.map import MusicMap

# A listener's present taste is their last so many weeks with a play on the map.
RECENT_WEEKS = 13


@dataclass(frozen=True, eq=False)
class MappedPlays(Table):
    """Plays of the map's artists, in order of listener and time, by the map's numbers."""

    listener: Ints
    time: Ints
    track: Ints  # -1 where the map has the artist, but not the track
    artist: Ints

    @classmethod
    def of(cls, plays: Plays, music_map: MusicMap) -> Self:
        tracks, artists = music_map.tracks(plays.track), music_map.artists(plays.artist)
        return cls(plays.listener, plays.time, tracks, artists)[artists >= 0]


@dataclass(frozen=True)
class Profile:
    listener: int | None
    plays: MappedPlays  # those that their taste is judged by; at least one
    point: Floats  # their present taste
    known: Bools  # for each artist on the map
    opinions: Floats  # for each artist, from -1 (disliked) to 1 (loved); 0 where they gave no sign

    @classmethod
    def of(cls, plays: MappedPlays, music_map: MusicMap) -> Self:
        """Of a listener of whom nothing is known but these plays."""
        known = np.zeros(len(music_map.artist_keys), dtype=bool)
        known[plays.artist] = True
        point = present_taste(plays, music_map)
        return cls(int(plays.listener[0]), plays, point, known, np.zeros(len(known), np.float32))


def present_taste(plays: MappedPlays, music_map: MusicMap) -> Floats:
    """The centre of mass (2.1) of the recent weeks."""
    mapped = plays.track >= 0
    tracks, times = plays.track[mapped], plays.time[mapped]
    if not len(tracks):
        # Other tracks by their artists stand in.
        tracks, times = music_map.signature_tracks[plays.artist], plays.time
    first = np.flatnonzero(starts_run(week_of(times)))[-RECENT_WEEKS:][0]
    return np.asarray(music_map.coordinates[tracks[first:]].mean(axis=0, dtype=float))
