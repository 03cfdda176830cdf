"""Taking listens in."""

import time
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from segue.contracts.scrobbles import MAX_BYTES_A_SCROBBLE, MAX_SCROBBLES_A_RECORD, Scrobble
from segue.errors import BadRequest
from segue.formats.listenbrainz import to_scrobble
from segue.privacy.ratings import msid
from segue_gateway.backend import PATIENCE_SECONDS, backend_of
from segue_gateway.bodies import checked, read_json
from segue_gateway.callers import Caller, Token, admit
from segue_gateway.plays import Fault, judge
from segue_gateway.refusals import TooLarge
from segue_gateway.schemas import reply, takes

router = APIRouter()

OK = {"status": "ok"}
MAX_BODY_BYTES = MAX_SCROBBLES_A_RECORD * MAX_BYTES_A_SCROBBLE
# 2002-10-01, ListenBrainz's limit.
EARLIEST_LISTEN = 1_033_430_400
_THEIR_NAMES = {"artist": "track_metadata.artist_name", "track": "track_metadata.track_name"}


class Submission(BaseModel):
    listen_type: Literal["single", "import", "playing_now"]
    payload: Annotated[
        list[dict[str, Any]],
        Field(
            min_length=1,
            max_length=MAX_SCROBBLES_A_RECORD,
            fail_fast=True,
            examples=[
                [
                    {
                        "listened_at": 1700000000,
                        "track_metadata": {"artist_name": "Low", "track_name": "Words"},
                    }
                ]
            ],
        ),
    ]


@router.get("/validate-token")
async def validate_token(request: Request, in_header: Token, token: str = "") -> Response:
    """A wrong token gets 200 too, with `valid` false."""
    account = await admit(request, in_header or token)
    if not (in_header or token):
        raise BadRequest("You need to provide an Authorization token.")
    if not account:
        return reply({"code": 200, "message": "Token invalid.", "valid": False})
    return reply({"code": 200, "message": "Token valid.", "valid": True, "user_name": account.user})


@router.post("/submit-listens", openapi_extra=takes("Submission", Submission))
async def submit_listens(request: Request, caller: Caller, return_msid: bool = False) -> Response:
    """Says ok once Kafka has the listens. Where one is faulty, none is taken."""
    body, size = await read_json(request, caller, MAX_BODY_BYTES)
    submission, now = checked(Submission, body), int(time.time())
    kind, listens = submission.listen_type, submission.payload
    if kind != "import" and len(listens) > 1:
        raise BadRequest(f"payload: the listen_type {kind} takes exactly one listen")
    if size > MAX_BYTES_A_SCROBBLE * len(listens):
        raise TooLarge(f"The body may average {MAX_BYTES_A_SCROBBLE:,} bytes a listen at most.")
    if kind == "playing_now":
        if listens[0].get("listened_at") is not None:
            raise BadRequest("payload.0.listened_at: the listen_type playing_now takes none")
        listens[0]["listened_at"] = now
    scrobbles = [_scrobble(each, place, caller.user, now) for place, each in enumerate(listens)]

    backend, first = backend_of(request), scrobbles[0]
    if kind == "playing_now":
        await backend.store.playing.set(first)
    else:
        await backend.client.scrobble(scrobbles, timeout=PATIENCE_SECONDS)
    if return_msid and kind != "import":
        return reply(OK | {"recording_msid": msid(first.artist, first.track)})
    return reply(OK)


@router.post("/playing-now/delete")
async def delete_playing_now(request: Request, caller: Caller) -> Response:
    await backend_of(request).store.playing.clear(caller.user)
    return reply(OK)


def _scrobble(listen: dict[str, Any], place: int, user: str, now: int) -> Scrobble:
    verdict = judge(lambda: to_scrobble(listen, user), now)
    if isinstance(verdict, Scrobble):
        if verdict.listened_at >= EARLIEST_LISTEN:
            return verdict
        verdict = Fault("listened_at", "lies before October 2002")
    field, problem = verdict
    raise BadRequest(f"payload.{place}.{_THEIR_NAMES.get(field, field)}: {problem}")
