"""Asks a service for JSON: slowly, and again where it says "later"."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from importlib.metadata import version
from typing import Any, NamedTuple

import httpx
from pydantic_core import from_json

from segue.errors import SegueError, Unavailable
from segue.formats.loose import number

MAX_ANSWER_BYTES = 16_000_000
MAX_WAIT_SECONDS = 900
TRIES = 6
_ANSWER_SECONDS = 120


class Answer(NamedTuple):
    status: int
    body: Any  # None where it is not JSON


class Web:
    """Redirects are not followed, so that a key goes to no other address than the one given."""

    def __init__(
        self,
        client: httpx.AsyncClient,
        url: str,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
    ) -> None:
        self._client, self._sleep = client, sleep
        self.url = _checked(url)
        self._owed = 0.0  # seconds to wait before the next request

    async def get(
        self,
        path: str,
        query: Mapping[str, str | int],
        *,
        pause: float,
        headers: Mapping[str, str] = {},
        passing: Callable[[Answer], str | None] = lambda _: None,
    ) -> Answer:
        """`passing` names a fault that is worth another try. Raises Unavailable after the last."""
        for attempt in range(TRIES):
            if self._owed > MAX_WAIT_SECONDS:
                raise Unavailable(f"{self.url} asks for a pause of {self._owed:,.0f} s.")
            await self._sleep(self._owed)
            try:
                answer, asked = await self._get(path, query, headers)
            except (httpx.RequestError, TimeoutError) as error:
                fault: str | None = type(error).__name__  # its text may quote a key
                asked = 0
            else:
                busy = answer.status == 429 or answer.status >= 500
                fault = passing(answer) or (f"HTTP {answer.status}" if busy else None)
            self._owed = max(asked, 2 ** (attempt + 1) if fault else pause)
            if not fault:
                return answer
        raise Unavailable(f"{self.url} failed {TRIES} times in a row, last with {fault}.")

    async def _get(
        self, path: str, query: Mapping[str, str | int], headers: Mapping[str, str]
    ) -> tuple[Answer, float]:
        sent = {"User-Agent": f"Segue/{version('segue')}", **headers}
        data, body = bytearray(), None
        async with (
            asyncio.timeout(_ANSWER_SECONDS),
            self._client.stream(
                "GET", self.url + path, params=query, headers=sent, timeout=_ANSWER_SECONDS / 2
            ) as response,
        ):
            if response.is_redirect:
                raise SegueError(f"{self.url} redirects elsewhere. Give that address as --url.")
            async for block in response.aiter_bytes():
                data += block
                if len(data) > MAX_ANSWER_BYTES:
                    raise SegueError(f"An answer is over the limit of {MAX_ANSWER_BYTES:,} bytes.")
        with suppress(ValueError):
            body = from_json(data)
        return Answer(response.status_code, body), _asked_pause(response)


def _asked_pause(response: httpx.Response) -> float:
    spent = response.status_code == 429 or response.headers.get("X-RateLimit-Remaining") == "0"
    names = ("Retry-After", "X-RateLimit-Reset-In") if spent else ("Retry-After",)
    return max(number(response.headers.get(name)) or 0 for name in names)


def _checked(url: str) -> str:
    with suppress(httpx.InvalidURL):
        parts = httpx.URL(url)
        plain = not (parts.query or parts.fragment or parts.userinfo) and (parts.port or 0) < 65_536
        if parts.scheme in ("http", "https") and parts.host and plain:
            return str(parts).rstrip("/")
    raise SegueError("--url must be an http or https address, without a query or a password.")
