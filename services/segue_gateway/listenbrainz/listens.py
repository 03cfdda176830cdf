"""Reading and deleting listens. Unlike ListenBrainz's, they are not public."""

from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel

from segue.arrays import runs
from segue.contracts.edits import DeleteListen
from segue.contracts.fields import UnixTime
from segue.contracts.scrobbles import MAX_BYTES_A_SCROBBLE, Scrobble
from segue.errors import BadRequest
from segue.formats.listenbrainz import to_listen
from segue.privacy.ratings import msid
from segue.store.diaries import END_OF_TIME
from segue_gateway.access import require_reach
from segue_gateway.backend import PATIENCE_SECONDS, backend_of
from segue_gateway.bodies import read_as
from segue_gateway.callers import Caller
from segue_gateway.listenbrainz.submission import OK
from segue_gateway.plays import bound
from segue_gateway.schemas import reply, takes

router = APIRouter()

USUAL_COUNT, MAX_COUNT = 25, 1000
Whole = Annotated[int, Query(ge=0)]


async def _reached(caller: Caller, user: str) -> str:
    require_reach(caller, user)
    return user


Listener = Annotated[str, Depends(_reached)]


class Deletion(BaseModel):
    listened_at: UnixTime
    recording_msid: UUID


@router.get("/user/{user:path}/listens")
async def get_listens(
    request: Request,
    name: Listener,
    count: Whole = USUAL_COUNT,
    min_ts: Whole = 0,
    max_ts: Whole = 0,
) -> Response:
    """Newest first. With `min_ts` alone, they are the ones that follow it."""
    after, before = bound("min_ts", min_ts), bound("max_ts", max_ts) or END_OF_TIME
    if max_ts and max_ts <= min_ts:
        raise BadRequest("max_ts: must be greater than min_ts")
    diaries = backend_of(request).store.diaries
    page = await diaries.between(
        name, after, before, count=min(count, MAX_COUNT), oldest=bool(min_ts and not max_ts)
    )
    inserted = [int(page[rows].received.max()) // 1000 for _, rows in runs(page.identity)]
    listens = [
        _listen(scrobble) | {"inserted_at": appended, "user_name": name}
        for scrobble, appended in zip(await diaries.scrobbles(name, page), inserted, strict=True)
    ]
    ends = {
        field: int((await diaries.between(name, count=1, oldest=oldest)).time.max(initial=0))
        for field, oldest in (("oldest_listen_ts", True), ("latest_listen_ts", False))
    }
    return _payload(count=len(listens), user_id=name, listens=listens[::-1], **ends)


@router.get("/user/{user:path}/listen-count")
async def get_listen_count(request: Request, name: Listener) -> Response:
    return _payload(count=await backend_of(request).store.diaries.count(name))


@router.get("/user/{user:path}/playing-now")
async def get_playing_now(request: Request, name: Listener) -> Response:
    playing = await backend_of(request).store.playing.get(name)
    listens = [_listen(playing) | {"playing_now": True}] if playing else []
    for listen in listens:
        del listen["listened_at"]
    return _payload(count=len(listens), user_id=name, playing_now=True, listens=listens)


@router.post("/delete-listen", openapi_extra=takes("Deletion", Deletion))
async def delete_listen(request: Request, caller: Caller) -> Response:
    """Says ok also where there is no such listen, since clients send a request again."""
    wanted = await read_as(Deletion, request, caller, MAX_BYTES_A_SCROBBLE)
    backend, user, second = backend_of(request), caller.user, wanted.listened_at

    async def find() -> list[Scrobble]:
        listens = await backend.store.diaries.between(user, second - 1, second + 1)
        found = await backend.store.diaries.scrobbles(user, listens)
        return [it for it in found if msid(it.artist, it.track) == str(wanted.recording_msid)]

    for each in await backend.look_twice(find):
        await backend.client.edit(DeleteListen(**each.model_dump()), timeout=PATIENCE_SECONDS)
    return reply(OK)


def _listen(scrobble: Scrobble) -> dict[str, Any]:
    listen, recording = to_listen(scrobble), msid(scrobble.artist, scrobble.track)
    # Clients look for it in either place.
    listen["track_metadata"].setdefault("additional_info", {})["recording_msid"] = recording
    return listen | {"recording_msid": recording}


def _payload(**fields: object) -> Response:
    return reply({"payload": fields})
