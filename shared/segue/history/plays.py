"""From listens to plays, and to the weekly track charts that the thesis starts from."""

from dataclasses import dataclass

import numpy as np

from segue.arrays import Bools, Ints, Table, find, order_by, run_lengths, starts_run
from segue.catalogue.meanings import Meanings
from segue.history.calendar import week_of
from segue.history.listens import Listens

REPEAT_SECONDS = 60
# A longer pause ends a listening run.
PAUSE_SECONDS = 1800


@dataclass(frozen=True, eq=False)
class Plays(Table):
    """The listens that count, in order of listener and time. Tracks and artists are keys."""

    listener: Ints
    time: Ints
    spelling: Ints
    track: Ints
    artist: Ints


@dataclass(frozen=True, eq=False)
class Charts(Table):
    """How often each listener played each track in each week, in that order."""

    listener: Ints
    week: Ints
    track: Ints
    plays: Ints


def count_plays(listens: Listens, meanings: Meanings) -> Plays:
    """Takes `distinct` listens."""
    spelling = find(meanings.spelling, listens.spelling)
    track = meanings.track[spelling]
    artist = meanings.artist[spelling]
    plays = Plays(listens.listener, listens.time, listens.spelling, track, artist)
    return plays.where(_rows_that_count(listens, track, meanings.skipped[spelling]))


def are_plays(listens: Listens, meanings: Meanings) -> Bools:
    """Takes `distinct` listens."""
    meant = meanings.of(listens.spelling)
    return _rows_that_count(listens, meant.track, meant.skipped)


def starts_listening(listener: Ints, time: Ints) -> Bools:
    """Marks the first play of each listening run. Plays of one second are in no order."""
    starts, gaps = starts_run(listener), np.diff(time)
    starts[1:] |= (gaps > PAUSE_SECONDS) | (gaps == 0)
    return starts


def weekly_charts(listens: Listens, meanings: Meanings) -> Charts:
    """Takes `distinct` listens."""
    return charts_of(count_plays(listens, meanings))


def charts_of(plays: Plays) -> Charts:
    week = week_of(plays.time)
    track = plays.track[order_by(starts_run(plays.listener, week).cumsum(), plays.track)]
    starts = np.flatnonzero(starts_run(plays.listener, week, track))
    return Charts(
        plays.listener[starts], week[starts], track[starts], run_lengths(starts, len(week))
    )


def _rows_that_count(listens: Listens, track: Ints, skipped: Bools) -> Bools:
    """A skip is no play, nor is a start within 60 s of the same track's last one."""
    # Only listens that crowd together can repeat each other, and few do.
    close = listens.time[1:] - listens.time[:-1] < REPEAT_SECONDS
    crowded = np.zeros(len(track), dtype=bool)
    crowded[1:] = close
    crowded[:-1] |= close
    counts, rows = ~skipped, np.flatnonzero(crowded & ~skipped)
    if len(rows):
        rows = rows[order_by(listens.listener[rows], track[rows])]
        repeats = ~starts_run(listens.listener[rows], track[rows])[1:]
        counts[rows[1:][repeats & (np.diff(listens.time[rows]) < REPEAT_SECONDS)]] = False
    return counts
