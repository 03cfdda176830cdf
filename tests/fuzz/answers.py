"""Whatever another service answers, a sync ends, with listens or with a SegueError."""

import asyncio
from contextlib import suppress
from pathlib import Path

import httpx

from segue.errors import SegueError
from segue.sources.accounts import LastFm, ListenBrainz
from segue.sources.bookmark import Bookmark
from segue.sources.crawl import crawl
from segue.sources.web import Web
from segue_cli.syncing import _part
from tests.fuzz.files import BRAINZ, check_parts
from tests.fuzz.target import target
from tests.unit.reading import T, brainz, lastfm, lines


def _recent(page, *tracks):
    return {"recenttracks": {"track": tracks, "@attr": {"page": page, "totalPages": "2"}}}


@target(
    lines(_recent("1", lastfm(None), lastfm()), {"error": 29}, _recent("2", lastfm(T - 9))),
    lines(*({"payload": {"listens": it}} for it in ([BRAINZ], [brainz(T - 9)], []))),
    examples=150,
)
def pages(data):
    """A line is an answer's body."""
    for kind in (LastFm, ListenBrainz):
        with suppress(SegueError):
            asyncio.run(_sync(kind, iter(data.splitlines())))


async def _sync(kind, bodies):
    transport = httpx.MockTransport(lambda _: httpx.Response(200, content=next(bodies, b"")))
    async with httpx.AsyncClient(transport=transport) as client:
        web = Web(client, "http://127.0.0.1", lambda _: asyncio.sleep(0))
        async for haul in crawl(kind(web, "ana", "key"), Bookmark()):
            part = _part(haul, Path("service"), "ana", deleted=set())
            check_parts([part])
            assert part.accepted.total() + len(part.rejected) == len(haul.entries)
