"""Array types, and the few operations on sorted columns that the pure code is written in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of equal length. Indexing selects rows."""

    def columns(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(*(column[rows] for column in self.columns().values()))

    @classmethod
    def concatenate(cls, tables: Sequence[Self]) -> Self:
        parts = zip(*(table.columns().values() for table in tables), strict=True)
        return cls(*map(np.concatenate, parts))


def starts_run(*columns: NDArray[Any]) -> Bools:
    """Marks each row that differs from the one before it in any column."""
    starts = np.zeros(len(columns[0]), dtype=bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def runs(column: Ints) -> Iterator[tuple[int, slice]]:
    """Each run of equal values: the value, and its rows."""
    starts = np.flatnonzero(starts_run(column)).tolist()
    return zip(
        column[starts].tolist(), map(slice, starts, [*starts[1:], len(column)]), strict=False
    )


def rank_in_run(column: Ints) -> Ints:
    """Each row's place, from 0, in its run of equal values."""
    rows = np.arange(len(column))
    return rows - np.maximum.accumulate(np.where(starts_run(column), rows, 0))


def find(sorted_keys: Ints, keys: Ints) -> Ints:
    """The position of each key among `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    positions = np.searchsorted(sorted_keys, keys).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[positions] == keys, positions, -1)
