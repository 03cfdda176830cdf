"""Listens as columns. A history is a set of them, so merging is a union."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from operator import attrgetter
from typing import Self

import numpy as np

from segue.arrays import Ints, Table, runs, starts_run
from segue.catalogue.spellings import Spelling, spelling_id
from segue.contracts.scrobbles import Scrobble


def listener_id(user: str) -> int:
    """63 bits of a cryptographic hash, so that nobody can choose a name to match another's."""
    return int.from_bytes(blake2b(user.encode(), digest_size=8).digest()) >> 1


def listen_identity(time: Ints, name_hash: Ints) -> Ints:
    """What makes a listen the same listen: its second, and the name of what was played."""
    return np.asarray(time.astype(np.uint64) << 32 | name_hash.astype(np.uint64))


@dataclass(frozen=True, eq=False)
class Listens(Table):
    listener: Ints
    time: Ints
    spelling: Ints
    # When the broker last appended this listen, in milliseconds: tombstones hide earlier ones.
    appended: Ints

    @classmethod
    def empty(cls) -> Self:
        return cls(*(np.empty(0, kind) for kind in (np.int64, np.int64, np.uint64, np.int64)))

    @property
    def identity(self) -> Ints:
        return listen_identity(self.time, self.spelling >> 32)

    def distinct(self) -> Self:
        """In order of listener and time, each row once, with its latest delivery."""
        ordered = self[np.lexsort((self.spelling.astype(np.uint32), self.identity, self.listener))]
        starts = np.flatnonzero(starts_run(ordered.listener, ordered.time, ordered.spelling))
        result = ordered[starts]
        np.maximum.reduceat(ordered.appended, starts, out=result.appended)
        return result

    def counts(self) -> dict[int, int]:
        """By listener, of a distinct table. A listen that came in several spellings is one."""
        listener = self.listener[starts_run(self.listener, self.identity)]
        return {each: rows.stop - rows.start for each, rows in runs(listener)}


@dataclass(frozen=True)
class Arrivals:
    """Scrobbles in the form in which they are stored."""

    listens: Listens
    names: dict[int, str]
    spellings: dict[int, Spelling]


_spelling_of = attrgetter(*Spelling._fields)


class _SpellingIds(dict[tuple[object, ...], int]):
    def __missing__(self, fields: tuple[object, ...]) -> int:
        return self.setdefault(fields, spelling_id(Spelling._make(fields)))


class _ListenerIds(dict[str, int]):
    def __missing__(self, user: str) -> int:
        return self.setdefault(user, listener_id(user))


class Intake:
    """Gathers scrobbles into columns, hashing each distinct name and spelling once."""

    def __init__(self) -> None:
        self._listener_ids = _ListenerIds()
        self._spelling_ids = _SpellingIds()
        self._rows: list[int] = []

    def add(self, scrobbles: Sequence[Scrobble], appended: int) -> None:
        listeners, spellings, rows = self._listener_ids, self._spelling_ids, self._rows
        for each in scrobbles:
            rows += listeners[each.user], each.listened_at, spellings[_spelling_of(each)], appended

    def arrivals(self) -> Arrivals:
        columns = np.array(self._rows, np.uint64).reshape(-1, 4).T.copy()
        listener, time, _, appended = columns.view(np.int64)
        return Arrivals(
            Listens(listener, time, columns[2], appended),
            {each: user for user, each in self._listener_ids.items()},
            {each: Spelling._make(fields) for fields, each in self._spelling_ids.items()},
        )
