"""From listens to plays, and to the weekly track charts that the thesis starts from."""

from dataclasses import dataclass

import numpy as np

from segue.arrays import Bools, Ints, Table, starts_run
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
    meant = meanings.of(listens.spelling)
    plays = Plays(listens.listener, listens.time, listens.spelling, meant.track, meant.artist)
    return plays[np.sort(_rows_that_count(listens, meant))]


def starts_listening(listener: Ints, time: Ints) -> Bools:
    """Marks the first play of each listening run."""
    starts = starts_run(listener)
    starts[1:] |= np.diff(time) > PAUSE_SECONDS
    return starts


def weekly_charts(listens: Listens, meanings: Meanings) -> Charts:
    meant = meanings.of(listens.spelling)
    rows = _rows_that_count(listens, meant)
    return _tally(listens.listener[rows], meant.track[rows], listens.time[rows])


def charts_of(plays: Plays) -> Charts:
    rows = np.lexsort((plays.track, plays.listener))
    return _tally(plays.listener[rows], plays.track[rows], plays.time[rows])


def _rows_that_count(listens: Listens, meant: Meanings) -> Ints:
    """A skip is no play, nor is a start within 60 s of the same track's last one.

    The rows are in order of listener, track and time.
    """
    heard = np.flatnonzero(~meant.skipped)
    heard = heard[np.lexsort((listens.time[heard], meant.track[heard], listens.listener[heard]))]
    is_play = starts_run(listens.listener[heard], meant.track[heard])
    is_play[1:] |= np.diff(listens.time[heard]) >= REPEAT_SECONDS
    return heard[is_play]


def _tally(listener: Ints, track: Ints, time: Ints) -> Charts:
    """Takes plays in order of listener, track and time."""
    week = week_of(time)
    starts = np.flatnonzero(starts_run(listener, track, week))
    charts = Charts(
        listener[starts], week[starts], track[starts], np.diff(starts, append=len(week))
    )
    return charts[np.lexsort((charts.week.astype(np.uint16), charts.listener))]
