"""One listener's history as they sent it: by time, and with its names."""

from collections.abc import Sequence

import numpy as np

from segue.arrays import Ints, runs, starts_run
from segue.catalogue.spellings import Spelling
from segue.contracts.fields import LATEST_TIME
from segue.contracts.scrobbles import Scrobble
from segue.history.calendar import week_of
from segue.history.listens import Listens, listener_id
from segue.store import packing
from segue.store.database import Database, numbered, present
from segue.store.histories import Head, listens_key
from segue.store.spellings import Spellings

END_OF_TIME = LATEST_TIME + 1


class Diaries:
    def __init__(self, database: Database, spellings: Spellings) -> None:
        self._database = database
        self._spellings = spellings

    async def count(self, user: str) -> int:
        listener = listener_id(user)
        return Head.decode((await self._database.look_up("heads", [listener]))[listener]).listens

    async def counts(self) -> dict[str, int]:
        """Of everybody who has listens."""
        names, heads = [
            {
                each: value
                for flat in await self._database.from_every_bucket("HGETALL", name)
                for each, value in numbered(flat).items()
            }
            for name in ("names", "heads")
        ]
        return {name.decode(): Head.decode(heads[each]).listens for each, name in names.items()}

    async def between(
        self,
        user: str,
        after: int = 0,
        before: int = END_OF_TIME,
        *,
        count: int | None = None,
        oldest: bool = False,
    ) -> Listens:
        """In order of time. With `count`, only that many: the newest, or else the `oldest`."""
        listener = listener_id(user)
        key = listens_key(self._database, listener)
        (fields,) = await self._database.call(("HKEYS", key))
        first, last = week_of(np.array([after, before])).tolist()
        weeks = sorted((w for w in map(int, fields) if first <= w <= last), reverse=not oldest)
        blocks: dict[int, bytes] = {}
        read, size = 0, len(weeks) if count is None else 2
        while some := weeks[read : read + size]:
            (found,) = await self._database.call(("HMGET", key, *some))
            blocks |= present(some, found)
            read, size = read + size, 4 * size
            listens = packing.unpack_listens({listener: blocks})
            listens = listens[(listens.time > after) & (listens.time < before)]
            if count is None:
                return listens
            places = places_of(listens)
            if read >= len(weeks) or (len(places) and places[-1] >= count):
                return listens[(places if oldest else places[-1:] - places) < count]
        return Listens.empty()

    async def scrobbles(self, user: str, listens: Listens) -> list[Scrobble]:
        """One for each listen, with all that its deliveries said."""
        ids, times = listens.spelling.tolist(), listens.time.tolist()
        spellings = await self._spellings.read(list(set(ids)))
        return [
            Scrobble(
                user=user,
                listened_at=times[rows.start],
                **_merged([spellings[each] for each in ids[rows]])._asdict(),
            )
            for _, rows in runs(listens.identity)
        ]


def places_of(listens: Listens) -> Ints:
    """Numbers one listener's listens from 0. The spellings of one listen share a number."""
    return np.asarray(starts_run(listens.identity).cumsum() - 1)


def _merged(spellings: Sequence[Spelling]) -> Spelling:
    if len(spellings) == 1:
        return spellings[0]
    merged = Spelling._make(next(filter(None, said), None) for said in zip(*spellings, strict=True))
    # A listen counts as a play unless every delivery called it a skip.
    return merged._replace(skipped=all(each.skipped for each in spellings) or None)
