"""Programmes: the saved playlists that Smart Radio can play whole."""

from dataclasses import dataclass

from xxhash import xxh3_64_intdigest

from segue.arrays import Bools, Ints
from segue.contracts.playlists import SavePlaylist
from segue.history.listens import listener_id

OPERATOR = -1


@dataclass(frozen=True, eq=False)
class Programmes:
    # Programme p plays songs[bounds[p] : bounds[p + 1]].
    bounds: Ints
    songs: Ints
    keys: Ints
    titles: list[str]
    owners: Ints
    shared: Bools


def playlist_key(user: str | None, title: str) -> int:
    """63 bits that tell a saved playlist from all others."""
    return xxh3_64_intdigest(f"{user or ''}\0{title}".encode()) >> 1


def owner_of(playlist: SavePlaylist) -> int:
    return OPERATOR if playlist.user is None else listener_id(playlist.user)


def is_shared(playlist: SavePlaylist) -> bool:
    return playlist.shared or playlist.user is None
