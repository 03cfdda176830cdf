"""Remembers what the contract said of each user or spelling."""

from array import array
from collections.abc import Callable, Sequence

import numpy as np
from pydantic import ValidationError

from segue.arrays import Ints
from segue.history.sent import REFUSED, Sent

_SLOTS = 1 << 19


class Verdicts:
    """The id of each user or spelling, by Python's keyed hash of what was sent.

    A dictionary's lookups wait for memory one by one, so an array of slots stands in front of it.
    """

    def __init__(self, judge: Callable[[Sent], int]) -> None:
        self._judge = judge
        self.ids: dict[int, int] = {}
        self._slots = np.zeros((_SLOTS, 2), np.uint64)

    def of(self, sent: Sequence[Sent], hashes: list[int]) -> Ints:
        keys = np.frombuffer(array("q", hashes), np.uint64)
        found, ids = self._slots.take(keys % _SLOTS, axis=0).T
        if len(rows := np.flatnonzero((found != keys) | (ids == REFUSED))):
            known, new = self.ids.get, self._new
            missing = [known(hashes[row]) or new(sent[row], hashes[row]) for row in rows.tolist()]
            ids[rows] = np.array(missing, np.uint64)
            self._slots[keys[rows] % _SLOTS] = np.column_stack([keys[rows], ids[rows]])
        return np.array(ids)

    def _new(self, sent: Sent, hashed: int) -> int:
        try:
            return self.ids.setdefault(hashed, self._judge(sent))
        except ValidationError:
            return REFUSED
