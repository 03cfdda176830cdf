"""The one route, which `method` divides. Signatures go unchecked: an app's secret is its own."""

import logging
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response

from segue.contracts.scrobbles import MAX_BYTES_A_SCROBBLE
from segue.errors import BadRequest, SegueError
from segue.store.accounts import session_key
from segue_gateway.backend import backend_of
from segue_gateway.bodies import read_body
from segue_gateway.callers import admit
from segue_gateway.lastfm import profile, scrobbling
from segue_gateway.lastfm.documents import Document, failure, success
from segue_gateway.lastfm.scrobbling import MAX_PLAYS, Parameters
from segue_gateway.refusals import Forbidden, NotFound, Unauthorized, message_of, status_of
from segue_gateway.schemas import takes

router = APIRouter()
log = logging.getLogger("segue")

MAX_BODY_BYTES = MAX_PLAYS * MAX_BYTES_A_SCROBBLE
_MAX_PARAMETERS = 1000
_READS = {"user.getinfo": profile.get_info, "user.getrecenttracks": profile.get_recent_tracks}
_WRITES = {
    "track.scrobble": scrobbling.scrobble,
    "track.updatenowplaying": scrobbling.update_now_playing,
    "track.love": scrobbling.love,
    "track.unlove": scrobbling.unlove,
}
# Last.fm's error for each status. Clients log in again on 9, and try again later on 16.
_CODES = {400: 6, 401: 9, 403: 4, 404: 3, 413: 6, 429: 29, 503: 16}
_FORM = takes("LastFmParameters", Parameters, "application/x-www-form-urlencoded")


@router.post("/2.0/", openapi_extra=_FORM)
@router.api_route("/2.0", methods=["GET", "POST"], include_in_schema=False)
@router.get("/2.0/", include_in_schema=False)
async def lastfm(request: Request) -> Response:
    """`method` is auth.getMobileSession, track.scrobble, track.updateNowPlaying, track.love,
    track.unlove, user.getInfo or user.getRecentTracks. XML, unless `format` is json."""
    parameters = dict(request.query_params)
    try:
        parameters |= _form(await read_body(request, MAX_BODY_BYTES))
        return success(await _call(request, parameters), parameters.get("format") == "json")
    except SegueError as error:
        if (status := status_of(error)) == 503:
            log.warning("%s", error)
        code, as_json = _CODES.get(status, 8), parameters.get("format") == "json"
        return failure(code, message_of(error), 403 if status == 401 else status, as_json)


async def _call(request: Request, parameters: Parameters) -> Document:
    method = parameters.get("method", "").lower()
    if method == "auth.getmobilesession":
        return await _log_in(request, parameters)
    account = await admit(request, parameters.get("sk", ""), or_session=True)
    if not (answer := _READS.get(method) or _WRITES.get(method)):
        raise NotFound("Invalid Method - Segue has no such method. /openapi.json lists them.")
    if not account:
        raise Unauthorized("Invalid session key - Please re-authenticate.")
    if method in _WRITES and request.method != "POST":
        raise BadRequest("This method needs POST.")
    if method in _READS and not _names(parameters.get("user"), account.user):
        raise Forbidden(f'This session reaches only the data of "{account.user}".')
    return await answer(backend_of(request), account.user, parameters)


async def _log_in(request: Request, parameters: Parameters) -> Document:
    password, derived = parameters.get("password", "").strip(), parameters.get("authToken", "")
    account = await admit(request, password or derived.lower(), or_session=not password)
    # An `authToken` has the name in it.
    if not account or (password and not _names(parameters.get("username"), account.user)):
        raise Forbidden("Authentication Failed - Give your name, and your token as the password.")
    key = session_key(account.user, password) if password else derived.lower()
    return {"session": {"name": account.user, "key": key, "subscriber": 0}}


def _names(given: str | None, user: str) -> bool:
    """Last.fm's names have no case. The key decides whose data is reached, never this."""
    return not given or given.strip().casefold() == user.casefold()


def _form(body: bytes) -> Parameters:
    try:
        return dict(parse_qsl(body.decode(errors="replace"), max_num_fields=_MAX_PARAMETERS))
    except ValueError:
        raise BadRequest(f"Send at most {_MAX_PARAMETERS:,} parameters.") from None
