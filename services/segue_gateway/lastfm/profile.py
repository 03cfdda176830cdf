"""The methods that read. Phone scrobblers call them to log in, and for their first screen."""

from datetime import UTC, datetime

from pydantic import BaseModel, Field

from segue.contracts.scrobbles import Scrobble
from segue.store.diaries import END_OF_TIME, places_of
from segue_gateway.backend import Backend
from segue_gateway.bodies import checked
from segue_gateway.lastfm.documents import Document
from segue_gateway.lastfm.scrobbling import Parameters
from segue_gateway.plays import bound

_MAX_LIMIT = 1000


class _Paging(BaseModel):
    limit: int = Field(50, ge=1)
    page: int = Field(1, ge=1, le=10**9)
    since: int = Field(0, ge=0, alias="from")
    to: int = Field(0, ge=0)


async def get_info(backend: Backend, user: str, _: Parameters) -> Document:
    account, count = (
        await backend.store.accounts.named(user),
        await backend.store.diaries.count(user),
    )
    since = str(int(account.issued if account else 0))
    return {
        "user": {
            "name": user,
            "realname": "",
            "url": "",
            "image": [],
            "playcount": str(count),
            "registered": {"unixtime": since, "#text": since},
        }
    }


async def get_recent_tracks(backend: Backend, user: str, parameters: Parameters) -> Document:
    paging, diaries = checked(_Paging, parameters), backend.store.diaries
    limit = min(paging.limit, _MAX_LIMIT)
    # The total of a span is known only by reading all of it.
    is_span = bool(paging.since or paging.to)
    after, before = bound("from", paging.since) - 1, bound("to", paging.to) or END_OF_TIME
    listens = await diaries.between(
        user, after, before, count=None if is_span else paging.page * limit
    )
    places = places_of(listens)
    total = int(places.max(initial=-1)) + 1 if is_span else await diaries.count(user)
    page = listens[(places[-1:] - places) // limit == paging.page - 1]
    tracks = [_track(each) | _date(each) for each in reversed(await diaries.scrobbles(user, page))]
    if paging.page == 1 and not paging.to and (playing := await backend.store.playing.get(user)):
        tracks.insert(0, _track(playing) | {"@attr": {"nowplaying": "true"}})
    numbers = {
        "page": paging.page,
        "perPage": limit,
        "totalPages": -(-total // limit),
        "total": total,
    }
    about = {"user": user} | {name: str(number) for name, number in numbers.items()}
    return {"recenttracks": {"@attr": about, "track": tracks}}


def _track(scrobble: Scrobble) -> Document:
    return {
        "artist": {"mbid": scrobble.artist_mbid or "", "#text": scrobble.artist},
        "name": scrobble.track,
        "mbid": scrobble.track_mbid or "",
        "album": {"mbid": "", "#text": scrobble.album or ""},
        "url": "",
        "image": [],
    }


def _date(scrobble: Scrobble) -> Document:
    moment = datetime.fromtimestamp(scrobble.listened_at, UTC)
    return {"date": {"uts": str(scrobble.listened_at), "#text": f"{moment:%d %b %Y, %H:%M}"}}
