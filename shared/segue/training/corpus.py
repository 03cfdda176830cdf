"""Everybody's plays, with their names."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from xxhash import xxh3_128

from segue.arrays import starts_run
from segue.catalogue.meanings import Meanings
from segue.catalogue.spellings import Spelling
from segue.history.listens import Listens
from segue.history.plays import Charts, Plays, charts_of, count_plays


@dataclass(frozen=True)
class Corpus:
    plays: Plays
    # These two may know more spellings than the plays use.
    spellings: Mapping[int, Spelling]
    meanings: Meanings

    @classmethod
    def of(cls, listens: Listens, spellings: Mapping[int, Spelling]) -> Self:
        meanings = Meanings.resolve(spellings)
        return cls(count_plays(listens.distinct(), meanings), spellings, meanings)

    def before(self, cut: int) -> Self:
        return replace(self, plays=self.plays[self.plays.time < cut])

    def digest(self) -> str:
        state = xxh3_128()
        for column in (self.plays.listener, self.plays.time, self.plays.spelling):
            state.update(np.ascontiguousarray(column).data)
        return state.hexdigest()

    @cached_property
    def charts(self) -> Charts:
        return charts_of(self.plays)

    @cached_property
    def now(self) -> int:
        """The 95th percentile of the listeners' last plays, so that one wrong clock ages nobody."""
        last = np.roll(starts_run(self.plays.listener), -1)
        return int(np.percentile(self.plays.time[last], 95, method="lower"))

    @cached_property
    def began(self) -> int:
        """Not the very first play, since one old history would stretch the record."""
        return int(np.percentile(self.plays.time, 2))
