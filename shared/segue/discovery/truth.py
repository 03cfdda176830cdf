"""What a discovery is: the first play of an artist whom the listener goes on to take up."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Bools, Floats, Ints, Table, order_by, run_lengths, starts_run
from segue.history.calendar import WEEK
from segue.taste.profile import MappedPlays

HORIZON = 26 * WEEK
LIST_LENGTH = 20


@dataclass(frozen=True, eq=False)
class FirstPlays(Table):
    """Of artists who were new to a listener at a cut, in order of listener and time."""

    listener: Ints
    artist: Ints
    time: Ints
    plays: Ints  # within the horizon

    @classmethod
    def after(cls, plays: MappedPlays, cut: int) -> Self:
        rows = np.flatnonzero(plays.time < cut + HORIZON)
        rows = rows[order_by(starts_run(plays.listener[rows]).cumsum(), plays.artist[rows])]
        starts = np.flatnonzero(starts_run(plays.listener[rows], plays.artist[rows]))
        first, counts = rows[starts], run_lengths(starts, len(rows))
        found = cls(plays.listener[first], plays.artist[first], plays.time[first], counts)
        return found[np.argsort(first)][plays.time[np.sort(first)] >= cut]


def ndcg(hits: Bools, relevant: Ints | int) -> Floats:
    """With binary gains, over the last axis: places in a list. `relevant` counts all the truth."""
    discounts = 1 / np.log2(np.arange(LIST_LENGTH) + 2)
    ideal = discounts.cumsum()[np.minimum(relevant, LIST_LENGTH) - 1]
    return np.asarray(hits @ discounts[: hits.shape[-1]] / ideal)
