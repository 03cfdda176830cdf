"""`segue sync`: an account's history at another service, to Kafka."""

import os
from pathlib import Path

import httpx
import polars as pl
from pydantic import ValidationError

from segue.catalogue.spellings import name_hash
from segue.contracts.fields import NAME, explain
from segue.errors import SegueError
from segue.formats.chunks import Entry, left_out, tabulate
from segue.formats.histories import LISTENS
from segue.formats.loose import at, number
from segue.formats.parts import Part
from segue.formats.times import TimeReader
from segue.history.listens import listener_id
from segue.history.tombstones import EVERYTHING
from segue.settings import Settings
from segue.sources import accounts
from segue.sources.bookmark import Bookmark
from segue.sources.crawl import Haul, crawl
from segue.sources.web import Web
from segue.store.bookmarks import Bookmarks
from segue.store.models import NO_MODEL
from segue.store.store import Store
from segue_cli.delivery import Delivery
from segue_cli.reports import ListensReport
from segue_cli.terminal import notices


async def sync(
    settings: Settings, service: str, url: str, name: str, user: str, full: bool
) -> ListensReport:
    try:
        name, user = map(NAME.validate_python, (name, user))
    except ValidationError as error:
        raise SegueError(f"The account's or user's name: {explain(error)}.") from None
    async with httpx.AsyncClient() as client:
        web, listener = Web(client, url), listener_id(user)
        account = _account(service, web, name)
        async with Delivery.open(settings, "the next sync goes on from there") as delivery:
            bookmarks = Bookmarks(delivery.store.database, listener, f"{service} {web.url} {name}")
            erased, _ = await _removed(delivery.store, listener)
            bookmark = Bookmark(erased=erased) if full else await bookmarks.read()
            with notices.status("Fetching") as status:
                await _refuse_if_erased(erased, bookmark, bookmarks, user)
                async for haul in crawl(account, bookmark):
                    erased, deleted = await _removed(delivery.store, listener)
                    await _refuse_if_erased(erased, bookmark, bookmarks, user)
                    await delivery.send(_part(haul, Path(service), user, deleted))
                    await bookmarks.write(haul.bookmark)
                    status.update(f"Fetched {delivery.report.read:,} listens")
    return delivery.report


def _account(service: str, web: Web, name: str) -> accounts.Account:
    if service == "lastfm":
        return accounts.LastFm(web, name, os.environ.get(accounts.LASTFM_KEY, "").strip())
    return accounts.ListenBrainz(web, name, os.environ.get(accounts.LISTENBRAINZ_TOKEN, "").strip())


async def _removed(store: Store, listener: int) -> tuple[int, set[tuple[int, int]]]:
    """When the listener was last erased, and the second and name of each deleted listen.

    A sync runs unattended, and must undo neither.
    """
    stones = (await store.histories.read({listener: [0]}, NO_MODEL.name)).tombstones()
    erased = stones.appended[stones.identity == EVERYTHING].max(initial=0)
    return int(erased), {divmod(each, 1 << 32) for each in stones.identity.tolist()}


async def _refuse_if_erased(erased: int, mark: Bookmark, bookmarks: Bookmarks, user: str) -> None:
    if erased != mark.erased:
        await bookmarks.forget()
        raise SegueError(f'"{user}" was erased. Only --full fetches their history again.')


def _part(haul: Haul, source: Path, user: str, deleted: set[tuple[int, int]]) -> Part:
    part = Part(source, 0, notes=haul.notes)
    entries = ((row, _unless_deleted(each, deleted), 0) for row, each in enumerate(haul.entries, 1))
    for chunk in tabulate(entries, LISTENS.names, float):
        part.rejected.extend(chunk.rejected)
        part.add(chunk.rows.with_columns(user=pl.lit(user)), TimeReader("UTC", None))
    return part


def _unless_deleted(entry: Entry, deleted: set[tuple[int, int]]) -> Entry:
    second = int(number(at(entry, "listened_at")) or 0)
    artist, track = (str(at(entry, name)).strip() for name in ("artist", "track"))
    if (second, name_hash(artist, track)) in deleted:
        return left_out("deleted", "the listener has deleted it here", second)
    return entry
