"""What every strategy knows of the listener who asks."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from segue.arrays import Bools, Floats, Ints, Table, starts_run
from segue.history.calendar import week_of
from segue.history.tallies import Tallies
from segue.taste.map import MusicMap

# A listener's present taste is their last so many weeks with a play on the map, or where
# those hold more, their last so many such plays.
RECENT_WEEKS = 13
PRESENT_PLAYS = 1500


@dataclass(frozen=True, eq=False)
class MappedPlays(Table):
    """Plays of the map's artists, in order of listener and time, by the map's numbers."""

    listener: Ints
    time: Ints
    track: Ints  # -1 where the map has the artist, but not the track
    artist: Ints


@dataclass(frozen=True)
class Profile:
    listener: int | None
    plays: MappedPlays  # those that their taste is judged by; at least one
    point: Floats  # their present taste
    known: Bools  # for each artist on the map
    opinions: Floats  # for each artist, from -1 (disliked) to 1 (loved); 0 where they gave no sign
    # The plays before `plays`, where a long history was not read whole.
    earlier: Tallies = field(default_factory=Tallies.empty)

    @classmethod
    def of(cls, plays: MappedPlays, music_map: MusicMap) -> Self:
        """Of a listener of whom nothing is known but these plays."""
        known = np.zeros(len(music_map.artist_keys), dtype=bool)
        known[plays.artist] = True
        point = present_taste(plays, music_map)
        return cls(int(plays.listener[0]), plays, point, known, np.zeros(len(known), np.float32))

    @cached_property
    def tallies(self) -> Tallies:
        """Of all their plays: one row for each artist."""
        latest = Tallies.of(self.plays.artist, self.plays.time)
        return Tallies.concatenate([self.earlier, latest]).merged()


def present_taste(plays: MappedPlays, music_map: MusicMap) -> Floats:
    """The centre of mass (2.1) of the recent weeks."""
    mapped = np.flatnonzero(plays.track >= 0)[-PRESENT_PLAYS:]
    tracks, times = plays.track[mapped], plays.time[mapped]
    if not len(tracks):
        # Other tracks by their artists stand in.
        tracks, times = music_map.signature_tracks[plays.artist], plays.time
    first = np.flatnonzero(starts_run(week_of(times)))[-RECENT_WEEKS:][0]
    return np.asarray(music_map.coordinates.take(tracks[first:], axis=0).mean(axis=0, dtype=float))
