"""All that is stored of one listener, laid out like ListenBrainz's export, a piece at a time."""

import io
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from pydantic_core import to_json

from segue.arrays import runs
from segue.contracts import edits
from segue.contracts.music import Song
from segue.contracts.replies import Preference
from segue.contracts.requests import MAX_COUNT
from segue.errors import UnknownUser
from segue.formats.listenbrainz import to_listen
from segue.history.feedback import Kind
from segue.history.listens import Listens, listener_id
from segue.privacy.ratings import as_recordings, feedback_in_force, with_score
from segue.ranking.preferences import describe
from segue.store.diaries import places_of
from segue.store.store import Store

_LISTENS_A_PIECE = 2000
_SONGS_IN_MEMORY = 100_000
_LINE = b'{"listened_at":%d,"track_metadata":%b}\n'


async def require_known(store: Store, user: str) -> None:
    """So that a misspelt name is not taken for a listener without data."""
    if not (
        await store.diaries.count(user)
        or await store.accounts.named(user)
        or await _edits(store, user)
    ):
        raise UnknownUser(f'Nothing is stored of "{user}". Names are case-sensitive.')


async def listen_lines(store: Store, user: str) -> AsyncIterator[bytes]:
    """JSON Lines, oldest first."""
    async for lines in _Writer(store, user).lines(await store.diaries.between(user)):
        yield lines


async def archive(store: Store, user: str) -> AsyncIterator[bytes]:
    """A ZIP file."""
    listens, writer, outlet = await store.diaries.between(user), _Writer(store, user), _Outlet()
    rated = with_score(await feedback_in_force(store, user))
    months = listens.time.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
    with ZipFile(outlet, "w", ZIP_DEFLATED, compresslevel=1) as files:
        files.writestr("user.json", to_json({"username": user}))
        for month, rows in runs(months):
            with files.open(f"listens/{1970 + month // 12}/{month % 12 + 1}.jsonl", "w") as file:
                async for lines in writer.lines(listens[rows]):
                    file.write(lines)
                    yield outlet.take()
        files.writestr("feedback.jsonl", _lines(await as_recordings(store, user, rated)))
        files.writestr("edits.jsonl", _lines(await _edits(store, user)))
    yield outlet.take()


async def _edits(store: Store, user: str) -> list[edits.Edit]:
    """Those that would bring back what holds now."""
    said = (await feedback_in_force(store, user))[::-1]
    shown = await store.feedback.read(listener_id(user), shown=True)
    shown_ids = shown.spelling[shown.kind == Kind.SHOWN].tolist()
    names = await store.spellings.read([*said.spelling.tolist(), *shown_ids])
    songs = [Song(artist=names[each].artist, track=names[each].track) for each in shown_ids]
    return [
        *(_edit(user, preference) for preference in describe(said, names, None)),
        *(edits.Shown(user=user, items=items) for items in _batches(songs)),
        *await store.playlists.of(listener_id(user)),
    ]


def _edit(user: str, preference: Preference) -> edits.Edit:
    kind = {"rating": "rate", "block": "block", "left_out": "leave_out"}[preference.kind]
    fields = preference.model_dump(
        mode="json", include={"artist", "track", "stars", "until"}, exclude_none=True
    )
    return edits.EDIT.validate_python({"type": kind, "user": user, **fields})


def _batches(songs: list[Song]) -> Iterator[list[Song]]:
    return (songs[first : first + MAX_COUNT] for first in range(0, len(songs), MAX_COUNT))


def _lines(values: Iterable[object]) -> bytes:
    return b"".join(to_json(value) + b"\n" for value in values)


class _Writer:
    """Most listens repeat a song, so each song is read and encoded once."""

    def __init__(self, store: Store, user: str) -> None:
        self._diaries, self._user = store.diaries, user
        self._encoded: dict[tuple[int, ...], bytes] = {}  # by a listen's spellings

    async def lines(self, listens: Listens) -> AsyncIterator[bytes]:
        for _, rows in runs(places_of(listens) // _LISTENS_A_PIECE):
            yield await self._piece(listens[rows])

    async def _piece(self, listens: Listens) -> bytes:
        if len(self._encoded) > _SONGS_IN_MEMORY:
            self._encoded.clear()
        ids, times = listens.spelling.tolist(), listens.time.tolist()
        spans = [(tuple(ids[rows]), rows) for _, rows in runs(listens.identity)]
        if new := {song: rows for song, rows in spans if song not in self._encoded}:
            firsts = listens[np.r_[*new.values()]]
            scrobbles = await self._diaries.scrobbles(self._user, firsts)
            for song, scrobble in zip(new, scrobbles, strict=True):
                self._encoded[song] = to_json(to_listen(scrobble)["track_metadata"])
        return b"".join(_LINE % (times[rows.start], self._encoded[song]) for song, rows in spans)


class _Outlet(io.RawIOBase):
    """Cannot seek, so ZipFile never goes back to what has been taken."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)
