"""What became of the new artists that listeners were shown."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from segue.arrays import Ints, find, starts_run
from segue.catalogue.meanings import Meanings
from segue.history.feedback import CLEARED, Feedback, Kind
from segue.history.listens import Listens
from segue.history.plays import are_plays

RETURN_SECONDS = 86_400
_MARKS_AS_KNOWN = (Kind.SONG_RATING, Kind.ARTIST_RATING, Kind.LEFT_OUT)


class Uptake(NamedTuple):
    """Numbers of artists. Each is part of the one before."""

    shown: int
    played: int
    returned: int  # played again a day or more after the first time


def uptake(
    listens: Listens,
    feedback: Feedback,
    meanings: Meanings,
    since: float,
    alias: Callable[[Ints], Ints],
) -> Uptake:
    """Of one listener, and the artists who were first shown to them from `since` on.

    An artist counts only if the listener had not played, skipped, rated or left them out by then.
    Takes `distinct` listens. `alias` gives the one key of an artist who has several names.
    """
    feedback = feedback[feedback.value != CLEARED]
    about, when = alias(meanings.of(feedback.spelling).artist), feedback.appended // 1000
    rows = np.flatnonzero(feedback.kind == Kind.SHOWN)
    rows = rows[np.lexsort((when[rows], about[rows]))]
    rows = rows[starts_run(about[rows])]
    artists, shown_at = about[rows], when[rows]

    def span(artist: Ints, time: Ints) -> tuple[Ints, Ints]:
        """The first and the last of these times, for each artist who was shown."""
        first, last = np.full(len(artists), np.inf), np.full(len(artists), -np.inf)
        place = find(artists, artist)
        np.minimum.at(first, place[place >= 0], time[place >= 0])
        np.maximum.at(last, place[place >= 0], time[place >= 0])
        return first, last

    heard, marks = (
        alias(meanings.of(listens.spelling).artist),
        np.isin(feedback.kind, _MARKS_AS_KNOWN),
    )
    known_at, _ = span(np.append(heard, about[marks]), np.append(listens.time, when[marks]))
    is_new = (known_at >= shown_at) & (shown_at >= since)
    plays = are_plays(listens, meanings)
    first, last = (each[is_new] for each in span(heard[plays], listens.time[plays]))
    returned = last >= first + RETURN_SECONDS
    return Uptake(int(is_new.sum()), int(np.isfinite(first).sum()), int(returned.sum()))
