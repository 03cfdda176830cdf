"""Plays past the operator's horizon, of which only the weekly counts are kept.

A count is held as so many listens at set times of its week, marked as counted. So all that reads
a history treats them as it does any plays, and they take little room once compressed.
"""

import numpy as np

from segue.arrays import Ints, find, order_by, rank_in_run, run_lengths, starts_run
from segue.catalogue.meanings import Meanings
from segue.history.calendar import week_of, week_start
from segue.history.listens import COUNTED, Listens
from segue.history.plays import PAUSE_SECONDS, REPEAT_SECONDS, are_plays
from segue.history.tombstones import Tombstones, hidden_until

# The set times are a pause apart, so that they make no listening run. Further rounds fill the gaps.
_FIRST, _STEP, _STEPS_A_WEEK = 900, PAUSE_SECONDS + REPEAT_SECONDS, 320
_MOST_A_WEEK = _STEPS_A_WEEK * _STEP // REPEAT_SECONDS


def count_before(
    week: int, listens: Listens, meanings: Meanings, tombstones: Tombstones
) -> Listens:
    """Of `distinct` listens. Older skips and repeats go, and a track keeps one spelling a week."""
    is_old = week_of(listens.time) < week
    old = listens[is_old & are_plays(listens, meanings)]
    order, group = _grouped(old, meanings)
    old = old[order]
    starts, rank = np.flatnonzero(starts_run(group)), rank_in_run(group)
    rounds, steps = np.divmod(rank, _STEPS_A_WEEK)
    time = week_start(week_of(old.time)) + _FIRST + steps * _STEP + rounds * REPEAT_SECONDS
    weeks = np.flatnonzero(starts_run(old.listener, week_of(old.time)))
    # One time for a whole week compresses best.
    appended = np.maximum.reduceat(old.received, weeks).repeat(run_lengths(weeks, len(old)))
    counted = Listens(old.listener, time, old.spelling[starts][group], appended)
    # A play may move to the second of one that was deleted, and must not be hidden in its turn.
    appended[:] = np.maximum(appended, hidden_until(counted, tombstones) + 1) | COUNTED
    return Listens.concatenate([counted[rank < _MOST_A_WEEK], listens[~is_old]]).distinct()


def without_recounts(stored: Listens, merged: Listens, meanings: Meanings) -> Listens:
    """A play that arrives for a counted week takes the place of a counted one of its track.

    It may be one of them, sent again. Takes `distinct` listens, before and after a merge.
    """
    if not merged.counted.any():
        return merged
    before, after = (it[~it.counted] for it in (stored, merged))
    before, after = (it[are_plays(it, meanings)] for it in (before, after))
    together = Listens.concatenate([merged, before, after])
    order, group = _grouped(together, meanings)
    sizes = len(merged), len(before), len(after)
    arrived = np.bincount(group, np.repeat([0, -1, 1], sizes)[order])
    rows, group = order[order < len(merged)], group[order < len(merged)]
    # First go those that a listen is so close to that one would count as the other's repeat.
    close = ~starts_run(group)
    close[1:] &= np.diff(merged.time[rows]) < REPEAT_SECONDS
    turn = order_by(group, ~merged.counted[rows] * 2 + ~(close | np.roll(close, -1)), -rows)
    rows, group = rows[turn], group[turn]
    kept = np.ones(len(merged), dtype=bool)
    kept[rows[merged.counted[rows] & (rank_in_run(group) < arrived[group])]] = False
    return merged.where(kept)


def _grouped(listens: Listens, meanings: Meanings) -> tuple[Ints, Ints]:
    """The order by listener, week and track, and in that order the number of each such group."""
    week, track = week_of(listens.time), meanings.track[find(meanings.spelling, listens.spelling)]
    order = order_by(listens.listener, week, track)
    return order, starts_run(listens.listener[order], week[order], track[order]).cumsum() - 1
