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
        everything: Command = ("HGETALL", listens_key(self._database, listener))
        if whole:
            found = await self._database.call(everything)
        else:
            # A history without a summary comes whole in the same round trip.
            no_summary = Guard(self._database.key(listener, "summaries"), {str(listener): b""})
            steps = [Step([everything], no_summary), Step(self._look_up(listener))]
            found, (data, weeks) = await self._database.run(steps)
        if found:
            return Summary.nothing(), packing.unpack_listens({listener: numbered(found[0])})
        label, packed = _split(data)
        if blocks := await self._blocks_after(listener, label, packed, weeks):
            return packing.unpack_summary(packed), packing.unpack_listens({listener: blocks})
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
        if not data:
            return False
        label, packed = _split(data)
        is_recent = abs(head.listens - label.listens) < LATEST_LISTENS // 2
        return is_recent and bool(await self._blocks_after(listener, label, packed, weeks))

    async def _make(self, listener: int) -> None:
        held = await self._histories.read({listener: None}, NO_MODEL.name)
        listens, found = held.listens(), held.found[listener]
        if not len(listens):
            return
        summary = Summary.of(listens, await self._spellings.meanings(listens.spelling))
        later = {week: block for week, block in found.blocks.items() if week >= summary.until}
        label = _Label(found.head.revision ^ checksum(later), found.head.listens, RULES_VERSION)
        data = _LABEL.pack(*label) + packing.pack_summary(summary)
        key, field = self._database.key, str(listener)
        # Or it could outlast an erasure.
        unchanged = Guard(key(listener, "heads"), {field: found.head.encode()})
        write = "HSET", key(listener, "summaries"), field, data
        await self._database.call(write, guard=unchanged)

    async def _blocks_after(
        self, listener: int, label: _Label, packed: bytes, weeks: list[bytes]
    ) -> dict[int, bytes] | None:
        """Those that follow a summary. None where what it covers has changed."""
        until = packing.summary_until(packed)
        later = [week for week in map(int, weeks) if week >= until]
        if label.rules != RULES_VERSION or not later:
            return None
        head, found = await self._database.call(
            ("HGET", self._database.key(listener, "heads"), str(listener)),
            ("HMGET", listens_key(self._database, listener), *later),
        )
        blocks = present(later, found)
        return blocks if Head.decode(head).revision ^ checksum(blocks) == label.revision else None


def _split(data: bytes) -> tuple[_Label, bytes]:
    return _Label(*_LABEL.unpack_from(data)), data[_LABEL.size :]
