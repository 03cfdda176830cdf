"""`segue report`: a listener's page as one file."""

import asyncio
from collections.abc import Awaitable
from datetime import UTC, datetime
from pathlib import Path

from segue.client import Client
from segue.contracts.replies import Failure, Problem, Success
from segue.errors import NoModel, OffTheMap
from segue.report.document import saved_page
from segue.report.downloads import with_files

# The stops of the page's slider, and the length of its list.
_ADVENTURES = 0, 0.25, 0.5, 0.75, 1
_SONGS = 10


async def write_report(segue: Client, user: str, path: Path) -> None:
    async def journey() -> Success:
        return with_files(await segue.playlist(user=user))

    portrait = await segue.portrait(user)
    asked = [segue.recommend(user, count=_SONGS, adventure=each) for each in _ADVENTURES]
    playlist, *lists = await asyncio.gather(*map(_or_failure, [journey(), *asked]))
    answers = {
        "saved": datetime.now(UTC).date(),
        "portrait": portrait,
        "recommendations": lists,
        "journey": playlist,
    }
    path.write_text(saved_page(answers), encoding="utf-8")


async def _or_failure(answer: Awaitable[Success]) -> Success | Failure:
    """The page explains what the data cannot answer yet."""
    try:
        return await answer
    except (NoModel, OffTheMap) as error:
        return Failure(error=Problem(code=error.code, message=str(error)))
