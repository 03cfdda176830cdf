"""`segue user`."""

import sys
from pathlib import Path
from urllib.parse import urlencode

from segue.catalogue.names import fold
from segue.client import Client
from segue.contracts.edits import DeleteListen
from segue.contracts.requests import DEFAULT_DEADLINE
from segue.contracts.scrobbles import Scrobble
from segue.errors import SegueError
from segue.privacy.erasure import erase
from segue.privacy.export import archive, listen_lines, require_known
from segue.settings import Settings
from segue.store.store import Store
from segue.streams.offsets import Offsets
from segue_cli.files import private_file
from segue_cli.status import PIPELINE
from segue_cli.terminal import notices, printable
from segue_cli.user_reports import Erased, Issued, KnownUser, KnownUsers


async def add_user(settings: Settings, user: str, operator: bool) -> Issued:
    async with Store.open(settings) as store:
        return _issued(settings, user, await store.accounts.add(user, operator=operator))


async def replace_token(settings: Settings, user: str) -> Issued:
    async with Store.open(settings) as store:
        return _issued(settings, user, await store.accounts.rotate(user))


async def list_users(settings: Settings) -> KnownUsers:
    async with Store.open(settings) as store:
        counts, accounts = await store.diaries.counts(), await store.accounts.all()
    access = {each.user: "operator" if each.operator else "listener" for each in accounts}
    return KnownUsers(
        users=[
            KnownUser(user=user, listens=counts.get(user, 0), access=access.get(user))
            for user in sorted(counts.keys() | access.keys())
        ]
    )


async def export_user(settings: Settings, user: str, path: Path | None) -> None:
    is_whole = path is not None and path.suffix.lower() == ".zip"
    await _wait_for(settings, "centroids")
    async with Store.open(settings) as store:
        await require_known(store, user)
        pieces = archive(store, user) if is_whole else listen_lines(store, user)
        if path is None:
            async for piece in pieces:
                sys.stdout.buffer.write(piece)
        else:
            with private_file(path) as file:
                async for piece in pieces:
                    file.write(piece)
        count = await store.diaries.count(user)
    rest = (
        ", with feedback and playlists." if is_whole else ". `--output FILE.zip` has all else too."
    )
    notices.print(f"Wrote {count:,} listens{rest}")


async def delete_one(
    settings: Settings, user: str, time: int, artist: str | None, track: str | None
) -> Scrobble:
    await _wait_for(settings, "centroids")
    async with Store.open(settings) as store, Client(settings) as client:
        listens = await store.diaries.between(user, time - 1, time + 1)
        found = [
            each
            for each in await store.diaries.scrobbles(user, listens)
            if fold(artist or each.artist) == fold(each.artist)
            and fold(track or each.track) == fold(each.track)
        ]
        if not found:
            raise SegueError("No such listen began in that second. `segue user export` lists them.")
        if len(found) > 1:
            names = "; ".join(f"{each.artist} - {each.track}" for each in found[:5])
            raise SegueError(printable(f"Choose with --artist or --track among: {names}."))
        await client.edit(DeleteListen(**found[0].model_dump()), wait=True)
        return found[0]


async def erase_user(settings: Settings, user: str) -> Erased:
    """Returns once they are out of the store and the index."""
    await _wait_for(settings, "centroids")
    async with Store.open(settings) as store, Client(settings) as client:
        await require_known(store, user)
        count = await store.diaries.count(user)
        await erase(client, store, user, timeout=DEFAULT_DEADLINE)
    await _wait_for(settings, *PIPELINE)
    return Erased(user=user, listens=count)


def _issued(settings: Settings, user: str, token: str) -> Issued:
    # A browser sends what follows the # to no server.
    page = settings.http and f"{settings.http}/#{urlencode({'token': token})}"
    return Issued(user=user, token=token, page=page)


async def _wait_for(settings: Settings, *services: str) -> None:
    async with Offsets.open(settings) as offsets:
        for service in services:
            await offsets.wait_for(service)
