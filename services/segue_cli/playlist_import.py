"""Playlist files, for `segue import` and `segue programme save`."""

import asyncio
import os
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path

from pydantic_core import to_json
from xxhash import xxh3_64_hexdigest

from segue.contracts.fields import MAX_NAME_LENGTH
from segue.contracts.playlists import Entry, SavePlaylist
from segue.contracts.topics import Topic
from segue.errors import SegueError
from segue.formats.playlists.files import read_playlists
from segue.history.playlists import Label, edition_of, owner_of
from segue.settings import Settings
from segue.store.store import Store
from segue_cli.delivery import Delivery
from segue_cli.terminal import notices, printable


async def send_playlists(delivery: Delivery, paths: Sequence[Path], user: str | None) -> None:
    """Reads every file before it sends anything."""
    if not paths:
        return
    store, report = delivery.store, delivery.report
    library = (await store.imports.read()).library
    labels = await store.playlists.labels(owner_of(user and user.strip()))
    taken, playlists = {label.title: label for label in labels}, {}
    for path in dict.fromkeys(paths):
        file = await asyncio.to_thread(read_playlists, path, user, library)
        origin = xxh3_64_hexdigest(os.fsencode(path.resolve()))
        for each in file.playlists:
            playlist = _retitled(each.model_copy(update={"origin": origin}), taken)
            playlists[playlist.title] = playlist
            report.read += len(playlist.entries)
            report.accepted += len(playlist.entries)
        for rejection in file.rejected:
            report.skip(path, rejection)
    records = [(each.user or "", to_json(each, exclude_none=True)) for each in playlists.values()]
    await delivery.publish(Topic.EDITS, records)
    report.playlists += len(records)


async def read_one(settings: Settings, path: Path) -> list[Entry]:
    async with Store.open(settings) as store:
        file = read_playlists(path, library=(await store.imports.read()).library)
    if rejected := file.rejected:
        notices.print(printable(f"Skipped {len(rejected):,} entries: {rejected[0].detail}."))
    if len(file.playlists) != 1:
        raise SegueError(f"{path} holds {len(file.playlists):,} playlists, and must hold one.")
    return file.playlists[0].entries


def _retitled(playlist: SavePlaylist, taken: dict[str, Label]) -> SavePlaylist:
    """A file replaces only what came from it. Beside another's "Mix" it becomes "Mix (2)"."""
    stem = playlist.title[: MAX_NAME_LENGTH - 10]
    for title in chain([playlist.title], (f"{stem} ({number})" for number in count(2))):
        playlist, held = playlist.model_copy(update={"title": title}), taken.get(title)
        if not held or held.origin == playlist.origin or held.edition == edition_of(playlist):
            break
    # Its origin is left out, so that no later list of the same file replaces it.
    taken[title] = Label.of(playlist, 0)._replace(origin="")
    return playlist
