"""The options that several commands take."""

from datetime import UTC, datetime
from typing import Annotated

from typer import Argument, BadParameter, Option

AsJson = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]
Timezone = Annotated[str, Option(help="The zone of times that name none.")]
DateFormat = Annotated[str | None, Option(help="Such as '%d/%m/%Y %H:%M'.")]
User = Annotated[str, Argument(help="The listener.")]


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
