"""Who is calling, how often, and with how much."""

import asyncio
import time
from codecs import BOM_UTF8
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from fastapi.security import APIKeyHeader
from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from segue.contracts.fields import explain
from segue.errors import BadRequest
from segue.store.accounts import Account
from segue_gateway.backend import backend_of, promptly
from segue_gateway.rates import WINDOW_SECONDS
from segue_gateway.refusals import RateLimited, TooLarge, Unauthorized

M = TypeVar("M", bound=BaseModel)

_BODY_SECONDS = 120
_MAX_MARKS = 300_000
_HEADER = APIKeyHeader(name="Authorization", description="`Token <token>`", auto_error=False)


async def token_of(header: Annotated[str | None, Depends(_HEADER)]) -> str:
    """Like ListenBrainz, it takes any scheme: clients send `Token`, `token` and `Bearer`."""
    return "".join((header or "").split()[-1:])


Token = Annotated[str, Depends(token_of)]


async def admit(request: Request, secret: str, *, or_session: bool = False) -> Account | None:
    """Counts the request against its account's rate."""
    backend = backend_of(request)
    async with promptly("Redis"):
        account = await backend.store.accounts.holding(secret, or_session=or_session)
    request.state.allowance = allowance = backend.rates.take(
        account.user if account else None, time.time()
    )
    if allowance.remaining < 0:
        raise RateLimited(
            f"More than {allowance.limit:,} requests in {WINDOW_SECONDS} s. "
            f"Try again in {allowance.reset_in} s."
        )
    return account


async def _caller(request: Request, token: Token) -> Account:
    if account := await admit(request, token):
        return account
    if token:
        raise Unauthorized("Invalid authorization token.")
    raise Unauthorized("Send your token in the header `Authorization: Token <token>`.")


Caller = Annotated[Account, Depends(_caller)]


async def read_body(request: Request, limit: int) -> bytes:
    """Stops reading at the limit, whatever length was declared."""
    too_large = TooLarge(f"The body is too large; the limit is {limit:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for piece in request.stream():
                body += piece
                if len(body) > limit:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise BadRequest(f"The body did not arrive within {_BODY_SECONDS} s.") from None
    return bytes(body)


async def read_json(request: Request, caller: Account, limit: int) -> tuple[Any, int]:
    """With its size. The content type is not looked at, since several scrobblers send none."""
    body = await read_body(request, limit)
    # An upload can outlast its token, and must not bring back a listener who was erased.
    if await backend_of(request).store.accounts.named(caller.user) != caller:
        raise Unauthorized("Invalid authorization token.")
    # Parsed, a body of nothing but tiny values would take many times its size.
    if len(body) > _MAX_MARKS and sum(map(body.count, (b",", b"[", b"{"))) > _MAX_MARKS:
        raise TooLarge(f"The body has more than {_MAX_MARKS:,} commas and opening brackets.")
    try:
        return from_json(body.removeprefix(BOM_UTF8), allow_inf_nan=False), len(body)
    except ValueError as error:
        raise BadRequest(f"The body is not JSON: {error}.") from None


def checked(kind: type[M] | TypeAdapter[M], value: Any) -> M:
    try:
        if isinstance(kind, TypeAdapter):
            return kind.validate_python(value)
        return kind.model_validate(value)
    except ValidationError as error:
        raise BadRequest(explain(error)) from None
