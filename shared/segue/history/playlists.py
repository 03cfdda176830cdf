"""Saved playlists. Of each title the latest edit holds, and a deletion leaves a tombstone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from pydantic_core import to_json
from xxhash import xxh3_64_intdigest

from segue.contracts.edits import Edit, EraseListener
from segue.contracts.playlists import DeletePlaylist, SavePlaylist
from segue.history.listens import listener_id

OPERATOR = -1
# The key under which an erasure is kept. No playlist has it.
ERASURE = -1


def playlist_key(user: str | None, title: str) -> int:
    """63 bits that tell a saved playlist from all others."""
    return xxh3_64_intdigest(f"{user or ''}\0{title}".encode()) >> 1


def edition_of(playlist: SavePlaylist) -> int:
    """63 bits that change with a playlist's songs, and with who may hear it."""
    content = playlist.user, playlist.title, is_shared(playlist), playlist.entries
    return xxh3_64_intdigest(to_json(content)) >> 1


def owner_of(user: str | None) -> int:
    return OPERATOR if user is None else listener_id(user)


def is_shared(playlist: SavePlaylist) -> bool:
    return playlist.shared or playlist.user is None


class Label(NamedTuple):
    """All of a playlist but its songs. Of two with one key, the greater holds."""

    appended: int
    deleted: bool = True
    edition: int = 0
    title: str = ""
    songs: int = 0
    shared: bool = False
    origin: str = ""

    @classmethod
    def of(cls, playlist: SavePlaylist, appended: int) -> Self:
        about = playlist.title, len(playlist.entries), is_shared(playlist), playlist.origin or ""
        return cls(appended, False, edition_of(playlist), *about)


@dataclass(frozen=True)
class PlaylistEdits:
    labels: dict[int, dict[int, Label]] = field(default_factory=dict)  # by owner, then key
    editions: dict[int, bytes] = field(default_factory=dict)  # each as JSON

    @classmethod
    def of(cls, sent: Sequence[tuple[Edit, int]]) -> Self:
        """From edits, each with the time at which the broker appended it."""
        edits = cls()
        for edit, appended in sent:
            if isinstance(edit, SavePlaylist):
                key, label = playlist_key(edit.user, edit.title), Label.of(edit, appended)
                edits.editions[label.edition] = to_json(edit, exclude_none=True, exclude={"origin"})
            elif isinstance(edit, DeletePlaylist):
                key, label = playlist_key(edit.user, edit.title), Label(appended)
            elif isinstance(edit, EraseListener):
                key, label = ERASURE, Label(appended)
            else:
                continue
            own = edits.labels.setdefault(owner_of(edit.user), {})
            own[key] = max(label, own.get(key, label))
        return edits


def latest(stored: Mapping[int, Label], new: Mapping[int, Label]) -> dict[int, Label]:
    """One owner's labels, without those that an erasure hides."""
    labels = {**stored, **{key: max(it, stored.get(key, it)) for key, it in new.items()}}
    erased_at = labels.get(ERASURE, Label(-1)).appended
    return {key: it for key, it in labels.items() if key == ERASURE or it.appended > erased_at}
