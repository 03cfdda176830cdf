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

# The set times are a pause apart, so that they make no listening run. Further rounds fill the gaps.
_FIRST, _STEP, _STEPS_A_WEEK = 900, PAUSE_SECONDS + REPEAT_SECONDS, 320
_MOST_A_WEEK = _STEPS_A_WEEK * _STEP // REPEAT_SECONDS


def count_before(week: int, listens: Listens, meanings: Meanings) -> Listens:
    """Of `distinct` listens. Older skips and repeats go, and a track keeps one spelling a week."""
    is_old = week_of(listens.time) < week
    old = listens[is_old & are_plays(listens, meanings)]
    order, group = _grouped(old, meanings)
    old = old[order]
    starts, rank = np.flatnonzero(starts_run(group)), rank_in_run(group)
    rounds, steps = np.divmod(rank, _STEPS_A_WEEK)
    time = week_start(week_of(old.time)) + _FIRST + steps * _STEP + rounds * REPEAT_SECONDS
    weeks = np.flatnonzero(starts_run(old.listener, week_of(old.time)))
    # The latest, so that no tombstone that spared one of them hides it now.
    appended = np.maximum.reduceat(old.received, weeks).repeat(run_lengths(weeks, len(old)))
    counted = Listens(old.listener, time, old.spelling[starts][group], appended | COUNTED)
    return Listens.concatenate([counted[rank < _MOST_A_WEEK], listens[~is_old]]).distinct()


def without_recounts(stored: Listens, merged: Listens, meanings: Meanings) -> Listens:
    """A play that arrives for a counted week takes the place of a counted one of its track.

    It may be one of them, sent again. Takes `distinct` listens, before and after a merge.
    """
    if not merged.counted.any():
        return merged
    before, after = (it[~it.counted] for it in (stored, merged))
    before, after = (it[are_plays(it, meanings)] for it in (before, after))
    parts = before, after, merged[merged.counted]
    part = np.repeat([-1, 1, 0], list(map(len, parts)))
    order, group = _grouped(Listens.concatenate(parts), meanings)
    arrived = np.bincount(group, part[order])
    from_the_end = rank_in_run(group[::-1])[::-1]
    displaced = order[(part[order] == 0) & (from_the_end < arrived[group])]
    kept = np.ones(len(merged), dtype=bool)
    kept[np.flatnonzero(merged.counted)[displaced - len(before) - len(after)]] = False
    return merged.where(kept)


def _grouped(listens: Listens, meanings: Meanings) -> tuple[Ints, Ints]:
    """The order by listener, week and track, and in that order the number of each such group."""
    week, track = week_of(listens.time), meanings.track[find(meanings.spelling, listens.spelling)]
    order = order_by(listens.listener, week, track)
    return order, starts_run(listens.listener[order], week[order], track[order]).cumsum() - 1
