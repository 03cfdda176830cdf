"""Who is calling, and how often."""

import time
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import APIKeyHeader

from segue.store.accounts import Account
from segue_gateway.backend import backend_of, promptly
from segue_gateway.rates import WINDOW_SECONDS
from segue_gateway.refusals import RateLimited, Unauthorized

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
