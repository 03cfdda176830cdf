"""Songs in playing order, and the test that tells a sequence from a set."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Bools, Floats, Ints, Table, starts_run
from segue.catalogue.names import fold
from segue.taste.map import MusicMap

MIN_SONGS = 4
MAX_SONGS = 400
# Players differ on "The" and on accents, so a sorted list has a few steps backwards.
ALPHABETICAL_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Sequences(Table):
    """A row a song. A sequence's rows are adjacent, and so are a source's."""

    sequence: Ints
    # Who vouches for the order: a listener, or a playlist that everybody may see.
    source: Ints
    song: Ints
    album: Ints  # a key, or 0 where it is unknown

    @property
    def numbers(self) -> Ints:
        """Each row's sequence, counted from 0."""
        return np.cumsum(starts_run(self.sequence)) - 1

    def stretches(self, length: int) -> Ints:
        """The rows at which so many songs of one sequence begin."""
        last = self.sequence[length - 1 :]
        return np.flatnonzero(self.sequence[: len(last)] == last)

    def cut(self, kept: Bools, breaks: Bools | None = None) -> Self:
        """Only the `kept` rows. A new sequence begins after each gap, and at each of `breaks`."""
        starts = starts_run(self.sequence, kept)
        numbers: Ints = np.cumsum(starts if breaks is None else starts | breaks, dtype=np.int64)
        return type(self)(numbers, self.source, self.song, self.album)[kept]


def without_sets(sequences: Sequences, songs: MusicMap) -> Sequences:
    """Leaves out lists that are too short, too long, alphabetical, or one album."""
    if not len(sequences):  # and no need to sort every name
        return sequences
    numbers = sequences.numbers
    sizes = np.bincount(numbers)
    steps = sequences.stretches(2)

    def share_of_steps(holds: Bools) -> Floats:
        return np.asarray(np.bincount(numbers[steps], holds, len(sizes)) / (sizes - 1).clip(min=1))

    ordered = (sizes >= MIN_SONGS) & (sizes <= MAX_SONGS)
    by_artist = _alphabetical_places(songs.artist_names)[songs.track_artists]
    for places in (by_artist, _alphabetical_places(songs.titles)):
        onward = places[sequences.song[steps]] <= places[sequences.song[steps + 1]]
        ordered &= share_of_steps(onward) < ALPHABETICAL_SHARE
    ordered &= share_of_steps(~new_album(sequences.album)[steps + 1]) < 1
    return sequences[ordered[numbers]]


def new_album(albums: Ints) -> Bools:
    return np.asarray(starts_run(albums) | (albums == 0))


def _alphabetical_places(names: list[str]) -> Ints:
    plain = [fold(name).removeprefix("the ") for name in names]
    places = {name: place for place, name in enumerate(sorted(set(plain)))}
    return np.array([places[name] for name in plain], np.int32)
