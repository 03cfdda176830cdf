"""The operations on large sparse matrices that the learning code is written in."""

from collections.abc import Iterator
from itertools import pairwise, starmap

import numpy as np
from scipy.linalg import lu, qr
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator

from segue.arrays import Bools, Floats, Ints, order_by, rank_in_run, run_lengths, starts_run

# Work on so many rows at a time stays in the processor's cache.
_BLOCK = 100_000


def blocks(starts: Ints, size: int, block: int | None = None) -> Iterator[slice]:
    """Divides `size` rows into blocks of whole runs, which begin at `starts`."""
    return starmap(
        slice, pairwise([*starts[starts_run(starts // (block or _BLOCK))].tolist(), size])
    )


def tally(new_row: Bools, column: Ints, width: int) -> csr_array:
    """Counts the columns, beginning a row wherever `new_row` is set. A column of -1 is left out."""
    keys = new_row.cumsum(dtype=np.int64)
    keys <<= 32
    keys |= column  # which makes the whole key -1 where the column is
    keys.sort()
    keys = keys[keys.searchsorted(0) :]
    starts = np.flatnonzero(starts_run(keys))
    counts, keys = run_lengths(starts, len(keys)).astype(np.int32), keys[starts]
    bounds = keys.searchsorted(np.arange(1, np.count_nonzero(new_row) + 2) << 32).astype(np.int32)
    return csr_array((counts, keys.astype(np.int32), bounds), (len(bounds) - 1, width))


def scaled(matrix: csr_array, by_row: Floats, by_column: Floats) -> csr_array:
    """In single precision."""
    data = by_row.astype(np.float32).repeat(np.diff(matrix.indptr))
    data *= matrix.data
    data *= by_column.astype(np.float32)[matrix.indices]
    return csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


def strongest(row: Ints, strength: Floats | Ints, count: int) -> Ints:
    """The places of up to `count` entries of each row, strongest first, the earlier in a tie.

    No strength is negative, and they are compared in single precision.
    """
    # The bits of such numbers sort as the numbers do.
    order = order_by(row, -strength.astype(np.float32).view(np.int32))
    return order[rank_in_run(row[order]) < count]


def top_axes(matrix: csr_array | LinearOperator, rank: int) -> tuple[Floats, Floats]:
    """The largest singular values, and their right vectors as columns.

    Subspace iteration: for many axes ARPACK takes several times as long, for no better ranking.
    """
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], rank + 20), np.float32)
    for _ in range(3):
        # Until the last round it is enough to keep the columns apart, which LU does for less.
        basis = lu(matrix.T @ (matrix @ basis), permute_l=True, check_finite=False)[0]
    basis = qr(matrix.T @ (matrix @ basis), mode="economic", check_finite=False)[0]
    image = matrix @ basis
    squares, turn = np.linalg.eigh(image.T @ image)
    return np.sqrt(squares[::-1][:rank].clip(min=0)), basis @ turn[:, ::-1][:, :rank]
