"""Reads a history for an answer: a long one as its summary, and the weeks after that."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from segue.catalogue.resolution import RULES_VERSION
from segue.history.listens import Listens
from segue.history.summary import LATEST_LISTENS, LONG_HISTORY, Summary
from segue.store import packing
from segue.store.database import Command, Database, Guard, Step, numbered, present
from segue.store.histories import Head, Histories, checksum, listens_key
from segue.store.models import NO_MODEL
from segue.store.spellings import Spellings

_LABEL = struct.Struct("<QII")


class _Label(NamedTuple):
    """Precedes a stored summary. So no writer of listens has to know of summaries."""

    # The history's revision, less the blocks after the summary. It lasts while only those change.
    revision: int
    listens: int  # of the whole history, at the time
    rules: int


class Summaries:
    def __init__(self, database: Database, histories: Histories, spellings: Spellings) -> None:
        self._database = database
        self._histories = histories
        self._spellings = spellings

    async def read(self, listener: int, *, whole: bool = False) -> tuple[Summary, Listens]:
        """The listens begin with the last minutes before the summary ends."""
        key, field = listens_key(self._database, listener), str(listener)
        summaries = self._database.key(listener, "summaries")
        blocks, (data, weeks) = await self._database.run(
            [
                Step([("HGETALL", key)], None if whole else Guard(summaries, {field: b""})),
                Step(self._look_up(listener)),
            ]
        )
        if blocks:
            return Summary.nothing(), packing.unpack_listens({listener: numbered(blocks[0])})
        if found := await self._after(listener, data, weeks):
            return found[0], packing.unpack_listens({listener: found[1]})
        return await self.read(listener, whole=True)

    async def renew(self, listeners: Sequence[int]) -> None:
        """Makes, replaces or removes these listeners' summaries, where that is due."""
        key, heads = self._database.key, await self._histories.heads_of(listeners)
        long = {each: head for each, head in heads.items() if head.listens >= LONG_HISTORY}
        short = self._database.by_bucket(each for each in listeners if each not in long)
        await self._database.run(
            [Step([("HDEL", key(some[0], "summaries"), *map(str, some))]) for some in short]
        )
        for each, head in long.items():
            if not await self._is_good(each, head):
                await self._make(each)

    def _look_up(self, listener: int) -> list[Command]:
        summary = ("HGET", self._database.key(listener, "summaries"), str(listener))
        return [summary, ("HKEYS", listens_key(self._database, listener))]

    async def _is_good(self, listener: int, head: Head) -> bool:
        data, weeks = await self._database.call(*self._look_up(listener))
        if not data or abs(head.listens - _label_of(data).listens) >= LATEST_LISTENS // 2:
            return False
        return await self._after(listener, data, weeks) is not None

    async def _make(self, listener: int) -> None:
        held = await self._histories.read({listener: None}, NO_MODEL.name)
        listens, found = held.listens(), held.found[listener]
        if not len(listens):
            return
        summary = Summary.of(listens, await self._spellings.meanings(listens.spelling))
        later = {week: block for week, block in found.blocks.items() if week >= summary.until}
        label = _LABEL.pack(
            found.head.revision ^ checksum(later), found.head.listens, RULES_VERSION
        )
        key, field = self._database.key, str(listener)
        write: Command = (
            "HSET",
            key(listener, "summaries"),
            field,
            label + packing.pack_summary(summary),
        )
        # Or it could outlast an erasure.
        await self._database.call(
            write, guard=Guard(key(listener, "heads"), {field: found.head.encode()})
        )

    async def _after(
        self, listener: int, data: bytes, weeks: list[bytes]
    ) -> tuple[Summary, dict[int, bytes]] | None:
        """The summary and the blocks after it. None where what it covers has changed."""
        label, summary = _label_of(data), packing.unpack_summary(data[_LABEL.size :])
        later = [week for week in map(int, weeks) if week >= summary.until]
        if label.rules != RULES_VERSION or not later:
            return None
        head, found = await self._database.call(
            ("HGET", self._database.key(listener, "heads"), str(listener)),
            ("HMGET", listens_key(self._database, listener), *later),
        )
        blocks = present(later, found)
        is_true = Head.decode(head).revision ^ checksum(blocks) == label.revision
        return (summary, blocks) if is_true else None


def _label_of(data: bytes) -> _Label:
    return _Label(*_LABEL.unpack_from(data))
