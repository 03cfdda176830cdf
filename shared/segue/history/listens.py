"""Listens as columns. A history is a set of them, so merging is a union."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Self

import numpy as np

from segue.arrays import Bools, Ints, Table, order_by, run_lengths, starts_run

# A bit of `appended`: the listen stands for one play of a weekly count (see `horizon`).
COUNTED = 1 << 43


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

    @property
    def counted(self) -> Bools:
        return self.appended >= COUNTED

    @property
    def received(self) -> Ints:
        """`appended`, without the mark."""
        return self.appended & ~COUNTED

    def distinct(self) -> Self:
        """In order of listener and time, each row once, with its latest delivery."""
        order = order_by(self.listener, self.time)
        new_second = starts_run(self.listener[order], self.time[order])
        if new_second.all():
            return self[order]
        # Spellings are costly to sort by, and matter only within a second.
        tied = np.flatnonzero(~(new_second & np.roll(new_second, -1)))
        rows = order[tied]
        order[tied] = rows[order_by(new_second[tied].cumsum(), self.spelling[rows])]
        ordered = self[order]
        starts = np.flatnonzero(new_second | starts_run(ordered.spelling))
        result = ordered[starts]
        np.maximum.reduceat(ordered.received, starts, out=result.appended)
        result.appended[np.logical_or.reduceat(ordered.counted, starts)] |= COUNTED
        return result

    def counts(self) -> dict[int, int]:
        """By listener, of a distinct table. A listen that came in several spellings is one."""
        listener = self.listener[starts_run(self.listener, self.identity)]
        starts = np.flatnonzero(starts_run(listener))
        counts = run_lengths(starts, len(listener))
        return dict(zip(listener[starts].tolist(), counts.tolist(), strict=True))
