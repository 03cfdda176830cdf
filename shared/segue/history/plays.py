"""From listens to the weekly track charts that the thesis starts from."""

from dataclasses import dataclass

import numpy as np

from segue.arrays import Ints, Table, starts_run
from segue.catalogue.meanings import Meanings
from segue.history.calendar import week_of
from segue.history.listens import Listens

REPEAT_SECONDS = 60


@dataclass(frozen=True, eq=False)
class Charts(Table):
    """How often each listener played each track in each week, in that order."""

    listener: Ints
    week: Ints
    track: Ints
    plays: Ints


def weekly_charts(listens: Listens, meanings: Meanings) -> Charts:
    """Counts plays. A skip is none, nor is a start within 60 s of the same track's last one."""
    meant = meanings.of(listens.spelling)
    heard = np.flatnonzero(~meant.skipped)
    heard = heard[np.lexsort((listens.time[heard], meant.track[heard], listens.listener[heard]))]
    listener, track, time = listens.listener[heard], meant.track[heard], listens.time[heard]

    is_play = starts_run(listener, track)
    is_play[1:] |= np.diff(time) >= REPEAT_SECONDS
    listener, track, week = listener[is_play], track[is_play], week_of(time[is_play])

    starts = np.flatnonzero(starts_run(listener, track, week))
    charts = Charts(
        listener[starts], week[starts], track[starts], np.diff(starts, append=len(week))
    )
    return charts[np.lexsort((charts.week.astype(np.uint16), charts.listener))]
