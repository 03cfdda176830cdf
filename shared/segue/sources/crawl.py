"""Walks back through an account's history by time, which new and deleted listens do not shift."""

import time
from collections.abc import AsyncIterator
from typing import NamedTuple

from segue.errors import SegueError
from segue.formats.chunks import Entry
from segue.formats.loose import at, number
from segue.sources.accounts import Account
from segue.sources.bookmark import Bookmark


class Haul(NamedTuple):
    entries: list[Entry]
    bookmark: Bookmark  # to be kept once the entries are safe
    notes: list[str]


async def crawl(account: Account, bookmark: Bookmark) -> AsyncIterator[Haul]:
    """Finishes an interrupted pass, and then makes one for what is new."""
    for _ in range(1 if bookmark.before is None else 2):
        async for haul in _one_pass(account, bookmark):
            bookmark = haul.bookmark
            yield haul


async def _one_pass(account: Account, mark: Bookmark) -> AsyncIterator[Haul]:
    place, seen = 1, dict[str, int]()
    while True:
        page = await account.page(mark.after, mark.before, place)
        # What is playing now is no listen yet, and comes with every page.
        entries = [each for each in page.entries if isinstance(each, dict)]
        times = [each for each in map(_time, entries) if each is not None]
        if mark.before and max(times, default=0) > mark.before:
            raise SegueError("That service ignores the time range, so its pages cannot be walked.")
        if entries and not times:
            raise SegueError("That service sends listens without times.")
        fresh = [each for each in entries if _name(each) not in seen and not _is_old(each, mark)]
        mark = mark._replace(newest=min(max([mark.newest, *times]), int(time.time())))
        oldest, notes = min(times, default=0), list[str]()
        if page.more is False or oldest <= mark.after:
            yield Haul(list(fresh), mark.finished(), notes)
            return
        if mark.before is None or oldest + 1 < mark.before:
            # The page may end within its oldest second, so that second is asked for again.
            mark, place = mark._replace(before=oldest + 1), 1
        elif page.more:
            place += 1
        else:
            mark = mark._replace(before=mark.before - 1)
            if page.full:
                notes = [f"A whole page of listens has the time {oldest}. More may be missing."]
        seen |= {_name(each): _time(each) or 0 for each in entries}
        seen = {name: when for name, when in seen.items() if when <= oldest + 1}
        yield Haul(list(fresh), mark, notes)


def _time(entry: Entry) -> int | None:
    seconds = number(at(entry, "listened_at"))
    return None if seconds is None else int(seconds)


def _name(entry: Entry) -> str:
    return repr([at(entry, name) for name in ("listened_at", "artist", "track")])


def _is_old(entry: Entry, mark: Bookmark) -> bool:
    return 0 < (_time(entry) or 0) <= mark.after
