"""A command's way to the services."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from segue.client import Client

T = TypeVar("T")


def ask(question: "Callable[[Client], Awaitable[T]]") -> T:
    from segue.client import Client

    async def connected() -> T:
        async with Client() as segue:
            return await question(segue)

    return asyncio.run(connected())
