"""Deletions and erasures. A tombstone hides whatever the broker appended before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Ints, Table, find, runs, starts_run
from segue.catalogue.spellings import name_hash
from segue.contracts.edits import DeleteListen, Edit, EraseListener
from segue.history.listens import Listens, listen_identity, listener_id

# The identity under which an erasure is kept. No listen has it, and it sorts first.
EVERYTHING = 0


@dataclass(frozen=True, eq=False)
class Tombstones(Table):
    listener: Ints
    identity: Ints
    appended: Ints

    @classmethod
    def of(cls, edits: Sequence[tuple[Edit, int]]) -> Self:
        """From edits, each with the time at which the broker appended it."""
        hiding = [(it, time) for it, time in edits if isinstance(it, DeleteListen | EraseListener)]
        targets = [
            (edit.listened_at, name_hash(edit.artist, edit.track))
            if isinstance(edit, DeleteListen)
            else (EVERYTHING, EVERYTHING)
            for edit, _ in hiding
        ]
        return cls(
            np.array([listener_id(edit.user) for edit, _ in hiding], np.int64),
            listen_identity(*np.array(targets, np.int64).reshape(-1, 2).T),
            np.array([appended for _, appended in hiding], np.int64),
        )

    @property
    def time(self) -> Ints:
        """When each deleted listen was played."""
        return (self.identity >> 32).astype(np.int64)

    def latest(self) -> Self:
        """In order, without those that a later deletion or erasure makes needless."""
        if not len(self):
            return self
        ordered = self[np.lexsort((-self.appended, self.identity, self.listener))]
        ordered = ordered[starts_run(ordered.listener, ordered.identity)]
        erasure = ordered.identity == EVERYTHING
        erased_at = _appended(ordered[erasure], find(ordered.listener[erasure], ordered.listener))
        return ordered[erasure | (ordered.appended > erased_at)]


def surviving(listens: Listens, tombstones: Tombstones) -> Listens:
    """The listens that no tombstone hides. Takes `distinct` listens and `latest` tombstones."""
    return listens.where(listens.received > hidden_until(listens, tombstones))


def hidden_until(listens: Listens, tombstones: Tombstones) -> Ints:
    """For each listen, the time of the last tombstone that means it, or -1."""
    until = np.full(len(listens), -1)
    for listener, rows in runs(tombstones.listener):
        own = tombstones[rows]
        theirs = slice(*np.searchsorted(listens.listener, [listener, listener + 1]))
        erased_at = own.appended[0] if own.identity[0] == EVERYTHING else -1
        deleted_at = _appended(own, find(own.identity, listens[theirs].identity))
        until[theirs] = np.maximum(erased_at, deleted_at)
    return until


def _appended(tombstones: Tombstones, rows: Ints) -> Ints:
    """The times of these rows; row -1 stands for "never"."""
    return np.append(tombstones.appended, -1)[rows]
