"""Reads a request's body within limits, which FastAPI's own reading lacks."""

import asyncio
from codecs import BOM_UTF8
from typing import Any, TypeVar

from fastapi import Request
from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from segue.contracts.fields import explain
from segue.errors import BadRequest
from segue.store.accounts import Account
from segue_gateway.backend import backend_of
from segue_gateway.refusals import TooLarge, Unauthorized

M = TypeVar("M", bound=BaseModel)

_BODY_SECONDS = 120
_MAX_MARKS = 300_000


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


async def read_as(
    kind: type[M] | TypeAdapter[M], request: Request, caller: Account, limit: int
) -> M:
    value, _ = await read_json(request, caller, limit)
    return checked(kind, value)


def checked(kind: type[M] | TypeAdapter[M], value: Any) -> M:
    try:
        if isinstance(kind, TypeAdapter):
            return kind.validate_python(value)
        return kind.model_validate(value)
    except ValidationError as error:
        raise BadRequest(explain(error)) from None
