"""The options that several commands take, and their way to the services."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Argument, BadParameter, Option

if TYPE_CHECKING:
    from segue.client import Client

T = TypeVar("T")
AsJson = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]
Timezone = Annotated[str, Option(help="The zone of times that name none.")]
DateFormat = Annotated[str | None, Option(help="Such as '%d/%m/%Y %H:%M'.")]
User = Annotated[str, Argument(help="The listener.")]


def ask(question: "Callable[[Client], Awaitable[T]]") -> T:
    from segue.client import Client

    async def connected() -> T:
        async with Client() as segue:
            return await question(segue)

    return asyncio.run(connected())


def seconds(text: str) -> int:
    """Of a date or a time, which is UTC unless it names a zone."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise BadParameter("write it as 2031-05-17 or 2031-05-17T18:00+02:00") from None
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


Library = Annotated[str, Option(help="Tracks of the library: any, only or never.")]
NotShownDays = Annotated[
    int | None, Option(help="Nothing that was shown in the last so many days.")
]
HistoryDays = Annotated[int | None, Option(help="Judge taste by the history's last so many days.")]
HistoryUntil = Annotated[
    int | None, Option(parser=seconds, metavar="DATE", help="Judge taste by earlier plays.")
]
