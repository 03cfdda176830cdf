"""Programmes: the saved playlists that Smart Radio can play whole."""

from dataclasses import dataclass

from segue.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Programmes:
    # Programme p plays songs[bounds[p] : bounds[p + 1]].
    bounds: Ints
    songs: Ints
    editions: Ints
    titles: list[str]
    owners: Ints
    shared: Bools
