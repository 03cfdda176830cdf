"""Array types, and the few operations on columns that the pure code is written in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]

# Up to so many rows, NumPy's plain way is the fastest.
_FEW = 600


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of equal length. Indexing selects rows."""

    def columns(self) -> dict[str, NDArray[Any]]:
        return {name: getattr(self, name) for name in self._names()}

    def __len__(self) -> int:
        return len(getattr(self, self._names()[0]))

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(*[getattr(self, name)[rows] for name in self._names()])

    def where(self, wanted: Bools) -> Self:
        """As indexing does, but a table that loses no row is not copied."""
        return self if wanted.all() else self[wanted.nonzero()[0]]

    @classmethod
    def concatenate(cls, tables: Sequence[Self]) -> Self:
        parts = zip(*(table.columns().values() for table in tables), strict=True)
        return cls(*map(np.concatenate, parts))

    @classmethod
    @cache
    def _names(cls) -> list[str]:
        return [field.name for field in fields(cls)]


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


def run_lengths(starts: Ints, total: int) -> Ints:
    """Of runs that begin at these rows."""
    return np.asarray(np.concatenate([starts[1:], [total]]) - starts)


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """So many numbers from each start, joined."""
    shifts = (starts - (sizes.cumsum() - sizes)).repeat(sizes)
    return np.asarray(shifts + np.arange(len(shifts)))


def spans(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """The rows of all these spans, and for each row the span that it came from."""
    sizes = stops - starts
    return ranges(starts, sizes), np.arange(len(sizes)).repeat(sizes)


def find(sorted_keys: Ints, keys: Ints) -> Ints:
    """The position of each key among `sorted_keys`, or -1."""
    if not (len(sorted_keys) and len(keys)):
        return np.full(len(keys), -1)
    if len(keys) <= _FEW or _is_sorted(keys):
        positions = sorted_keys.searchsorted(keys)
    else:  # searching in order is several times as fast
        order, positions = keys.argsort(), np.empty(len(keys), np.intp)
        positions[order] = sorted_keys.searchsorted(keys[order])
    return np.where(sorted_keys.take(positions, mode="clip") == keys, positions, -1)


def distinct(values: Ints) -> Ints:
    """In order. `np.unique` hashes, which takes several times as long."""
    ordered = np.sort(values)
    return ordered[starts_run(ordered)]


def number(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values in order, and the place of each value among them."""
    order = slice(None) if _is_sorted(values) else values.argsort()
    ordered, places = values[order], np.empty(len(values), np.intp)
    starts = starts_run(ordered)
    places[order] = starts.cumsum() - 1
    return ordered[starts], places


def first_of_each(values: Ints) -> Ints:
    """The rows, in order, at which a value comes for the first time."""
    return np.sort(np.unique(values, return_index=True)[1])


def best(scores: Floats, count: int, among: Bools | None = None) -> Ints:
    """The places of the highest scores, highest first, and the earlier first in a tie."""
    places = np.arange(len(scores)) if among is None else np.flatnonzero(among)
    if len(places) > count:
        # All that tie with the last stay in, so that the earliest of them wins.
        least = np.partition(scores[places], -count)[-count]
        places = places[scores[places] >= least]
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def unit(vectors: Floats) -> Floats:
    """Of length 1 along the last axis. A vector of no length stays so."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9))


def order_by(*columns: Ints) -> Ints:
    """The stable order of the rows, by the first column first.

    Several times as fast as `np.lexsort`: as many columns as fit are packed above the row's number
    into one word, and sorting plain words takes the processor's vector instructions.
    """
    size = len(columns[0])
    if size <= _FEW:
        return np.lexsort(columns[::-1])
    row_bits, order = size.bit_length(), None
    rows = np.arange(size, dtype=np.uint64)
    for word in _words(columns[::-1], row_bits):
        word = word if order is None else word[order]
        word |= rows
        word.sort()
        word &= (1 << row_bits) - 1
        order = word.view(np.int64) if order is None else order[word.view(np.int64)]
    assert order is not None
    return order


def _words(columns: Sequence[Ints], free_bits: int) -> Iterator[Ints]:
    """The columns packed from the low end up, with the lowest bits of each word left free."""
    word, used = np.zeros(len(columns[0]), np.uint64), free_bits
    for column in columns:
        least = column.min()
        if (bits := (int(column.max()) - int(least)).bit_length()) > min(31, 64 - free_bits):
            values, column = number(column)
            least, bits = 0, (len(values) - 1).bit_length()
        if used + bits > 64:
            yield word
            word, used = np.zeros_like(word), free_bits
        if bits:
            word |= np.subtract(column, least, dtype=np.uint64, casting="unsafe") << used
            used += bits
    yield word


def _is_sorted(values: Ints) -> bool:
    return bool((values[1:] >= values[:-1]).all())
