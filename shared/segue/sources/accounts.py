"""One account's listens at Last.fm or ListenBrainz, a page at a time, the newest first."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol
from urllib.parse import quote

from segue.errors import SegueError
from segue.formats.chunks import Entry
from segue.formats.lastfm import page_entries
from segue.formats.listenbrainz import scrobble_fields
from segue.formats.loose import at, number
from segue.sources.web import Answer, Web

LASTFM_KEY, LISTENBRAINZ_TOKEN = "SEGUE_LASTFM_API_KEY", "SEGUE_LISTENBRAINZ_TOKEN"


class Page(NamedTuple):
    entries: list[Entry]
    # Whether the same question has a next page. None where pages have no numbers.
    more: bool | None
    full: bool = False


class Account(Protocol):
    async def page(self, after: int, before: int | None, place: int) -> Page:
        """Listens before `before`. Those up to `after` are not wanted. `place` begins at 1."""


@dataclass(frozen=True)
class LastFm:
    web: Web
    name: str
    key: str | None = field(repr=False)

    async def page(self, after: int, before: int | None, place: int) -> Page:
        asked = {"user": self.name, "api_key": self.key, "from": after, "to": before}
        query = {name: value for name, value in asked.items() if value}
        query |= {"method": "user.getRecentTracks", "format": "json", "limit": 200, "page": place}
        root = "/" if self.web.url.endswith("/2.0") else "/2.0/"
        # Last.fm's terms warn against several calls a second.
        answer = await self.web.get(root, query, pause=0.5, passing=_passing)
        if (page := at(answer.body, "recenttracks")) is None:
            raise self._refusal(answer)
        return Page(list(page_entries(page)), place < _attribute(page, "totalPages"))

    def _refusal(self, answer: Answer) -> SegueError:
        match at(answer.body, "error"):
            case 17:
                return _private(self.name)
            case 6 if self.key:
                return _unknown(self.name)
            case 6 | 10 | 26:
                return SegueError(f"The API key is missing, wrong or suspended. Set {LASTFM_KEY}.")
            case int(code):
                return SegueError(f"{self.web.url} answered with Last.fm's error {code}.")
        return _no_page(self.web, answer)


def _passing(answer: Answer) -> str | None:
    if (code := at(answer.body, "error")) in (8, 11, 16, 29):
        return f"Last.fm's error {code}"
    page = at(answer.body, "recenttracks")
    listens = [each for each in page_entries(page) if isinstance(each, dict)]
    # Taken for the history's end, such a page would lose all that is older.
    if not listens and _attribute(page, "page") < _attribute(page, "totalPages"):
        return "an empty page"
    return None


def _attribute(page: object, name: str) -> float:
    return number(at(page, "@attr", name)) or 0


@dataclass(frozen=True)
class ListenBrainz:
    web: Web
    name: str
    token: str | None = field(repr=False)

    async def page(self, after: int, before: int | None, place: int) -> Page:
        # With min_ts it would answer with the oldest listens, and not the newest.
        query = {"count": 1000} | ({"max_ts": before} if before else {})
        if self.token and not (self.token.isascii() and self.token.isprintable()):
            raise SegueError(f"{LISTENBRAINZ_TOKEN} holds characters that no token has.")
        headers = {"Authorization": f"Token {self.token}"} if self.token else {}
        root = "" if self.web.url.endswith("/1") else "/1"
        path = f"{root}/user/{quote(self.name, safe='').replace('.', '%2E')}/listens"
        answer = await self.web.get(path, query, pause=0.2, headers=headers)
        if isinstance(listens := at(answer.body, "payload", "listens"), list):
            return Page(list(map(scrobble_fields, listens)), None, len(listens) >= query["count"])
        if answer.status in (401, 403):
            raise _private(self.name, f"or needs its own token in {LISTENBRAINZ_TOKEN}")
        if answer.status == 404 and answer.body:
            raise _unknown(self.name)
        raise _no_page(self.web, answer)


def _private(name: str, way: str = "and only its owner can make it public") -> SegueError:
    return SegueError(f'The history of "{name}" is private, {way}.')


def _unknown(name: str) -> SegueError:
    return SegueError(f'That service has no user "{name}".')


def _no_page(web: Web, answer: Answer) -> SegueError:
    return SegueError(f"{web.url} gave no page of listens (HTTP {answer.status}). Check --url.")
