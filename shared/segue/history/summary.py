"""The earlier part of a long history in short, so that an answer need not read it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import number
from segue.catalogue.meanings import Meanings
from segue.history.calendar import week_of, week_start
from segue.history.listens import Listens
from segue.history.plays import count_plays
from segue.history.tallies import Encounters, Tallies

# At least so many of the latest listens are left out of a summary.
LATEST_LISTENS = 3000
# A shorter history is read whole about as fast.
LONG_HISTORY = 8000


@dataclass(frozen=True)
class Summary:
    """Artists are keys."""

    until: int  # the first week that it does not cover
    encounters: Encounters
    tallies: Tallies

    @classmethod
    def of(cls, listens: Listens, meanings: Meanings) -> Self:
        """Of one listener's `distinct` listens."""
        until = week_of(listens.time[-LATEST_LISTENS:][:1])
        earlier = listens[: listens.time.searchsorted(week_start(until)[0])]
        spellings, places = number(earlier.spelling)
        heard, counts = meanings.of(spellings), np.bincount(places)
        plays = count_plays(earlier, heard)
        encounters = Encounters(heard.artist, counts, counts * heard.skipped)
        return cls(
            int(until[0]), encounters.merged(), Tallies.of(plays.artist, plays.time).merged()
        )

    @classmethod
    def nothing(cls) -> Self:
        """It goes with a history that is read whole."""
        keys, none = np.empty(0, np.uint64), np.empty(0, np.int64)
        return cls(0, Encounters(keys, none, none), Tallies.of(keys, none))


class NeedsWholeHistory(Exception):
    """The listens after a summary say too little about the listener's present taste."""
