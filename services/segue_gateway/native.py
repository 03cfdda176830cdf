"""Segue's own messages, as they go over Kafka."""

import time
from datetime import UTC, datetime, timedelta
from typing import Annotated, TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import Field, TypeAdapter
from pydantic_core import to_json

from segue.contracts.edits import EDIT, Edit, EraseListener
from segue.contracts.fields import Message
from segue.contracts.playlists import MakePlaylist, Playlist
from segue.contracts.queries import Query
from segue.contracts.replies import Failure, Success
from segue.contracts.requests import DEFAULT_DEADLINE, Order
from segue.contracts.scrobbles import MAX_RECORD_BYTES, Scrobble, parse_scrobbles
from segue.contracts.topics import Topic
from segue.errors import BadRequest
from segue.privacy.erasure import erase
from segue.privacy.export import archive, require_known
from segue.report.downloads import PlaylistFiles, with_files
from segue.store.accounts import Account
from segue_gateway.access import require_allowed, require_reach
from segue_gateway.backend import PATIENCE_SECONDS, backend_of
from segue_gateway.bodies import read_as, read_json
from segue_gateway.callers import Caller
from segue_gateway.refusals import TooLarge
from segue_gateway.schemas import reply, takes

M = TypeVar("M", bound=Message)
router = APIRouter(responses={"4XX": {"model": Failure}, 503: {"model": Failure}})

_REQUEST: TypeAdapter[Query | Order] = TypeAdapter(
    Annotated[Query | Order, Field(discriminator="type")]
)
_PLAYLIST = TypeAdapter(MakePlaylist)
_TRAINING_SECONDS = 3600


@router.post("/requests", openapi_extra=takes("AnyRequest", Query | Order))
async def ask(request: Request, caller: Caller) -> Response:
    """Any request of the Kafka interface. The reply is the same too."""
    return reply(await _forward(request, await _allowed_message(request, caller, _REQUEST)))


@router.post(
    "/playlist-files",
    openapi_extra=takes("PlaylistRequest", MakePlaylist),
    response_model=PlaylistFiles,
)
async def playlist_files(request: Request, caller: Caller) -> Response:
    """The reply to a `playlist` request, with the list as the text of M3U, XSPF and JSPF files."""
    answer = await _forward(request, await _allowed_message(request, caller, _PLAYLIST))
    return reply(with_files(Playlist.model_validate(answer)))


@router.post("/edits", openapi_extra=takes("AnyEdit", Edit), response_model=Success)
async def edit(request: Request, caller: Caller, wait: bool = False) -> Response:
    """Answers once Kafka has the edit or, with `wait`, once it counts in every answer."""
    change = await _allowed_message(request, caller, EDIT)
    backend = backend_of(request)
    if isinstance(change, EraseListener):
        await erase(backend.client, backend.store, change.user, timeout=PATIENCE_SECONDS)
    else:
        await backend.client.edit(change, timeout=PATIENCE_SECONDS)
    if wait:
        await backend.catch_up()
    return reply(Success())


@router.post(
    "/scrobbles",
    openapi_extra=takes("Scrobbles", Scrobble | list[Scrobble]),
    response_model=Success,
)
async def scrobble(request: Request, caller: Caller, wait: bool = False) -> Response:
    """One scrobble, or up to 1,000. Where one is faulty, none is taken."""
    body, _ = await read_json(request, caller, MAX_RECORD_BYTES)
    scrobbles, rejections = parse_scrobbles(to_json(body), int(time.time()))
    if rejections:
        _, detail, value = rejections[0]
        raise BadRequest(f"{detail}, in {value[:200].decode(errors='replace')}")
    for each in scrobbles:
        require_allowed(caller, each)
    backend = backend_of(request)
    await backend.client.scrobble(scrobbles, timeout=PATIENCE_SECONDS)
    if wait:
        await backend.catch_up()
    return reply(Success())


@router.get("/users/{user:path}/export", response_class=StreamingResponse)
async def export(request: Request, caller: Caller, user: str) -> Response:
    """A ZIP file of the listener's listens, feedback and playlists."""
    require_reach(caller, user)
    backend = backend_of(request)
    await backend.catch_up()
    await require_known(backend.store, user)
    return StreamingResponse(
        archive(backend.store, user),
        media_type="application/zip",
        headers={"Content-Disposition": 'attachment; filename="segue-export.zip"'},
    )


async def _forward(request: Request, question: Query | Order) -> object:
    is_order = isinstance(question, Order)
    topic, timeout = (
        (Topic.TRAINING, _TRAINING_SECONDS) if is_order else (Topic.REQUESTS, DEFAULT_DEADLINE)
    )
    latest = datetime.now(UTC) + timedelta(seconds=timeout)
    question.deadline = min(question.deadline or latest, latest)
    left = max(0, question.deadline.timestamp() - time.time())
    return await backend_of(request).client.forward(topic, question, timeout=left)


async def _allowed_message(request: Request, caller: Account, kind: TypeAdapter[M]) -> M:
    message = await read_as(kind, request, caller, MAX_RECORD_BYTES)
    require_allowed(caller, message)
    # Defaults make a message longer than it was sent.
    if len(to_json(message, exclude_none=True)) > MAX_RECORD_BYTES:
        raise TooLarge(f"The message is too large; the limit is {MAX_RECORD_BYTES:,} bytes.")
    return message
