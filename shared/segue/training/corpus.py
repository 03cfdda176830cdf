"""Everybody's listens, boiled down to what training needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Ints, runs, starts_run
from segue.catalogue.meanings import Meanings
from segue.catalogue.spellings import Spelling
from segue.history.listens import Listens
from segue.history.plays import Charts, weekly_charts


@dataclass(frozen=True)
class Portion:
    """Some listeners' whole histories, so that nobody need hold all listens at once."""

    charts: Charts
    last_listens: Ints
    spellings: Ints
    uses: Ints

    @classmethod
    def of(cls, listens: Listens, meanings: Meanings) -> Self:
        last = np.maximum.reduceat(listens.time, np.flatnonzero(starts_run(listens.listener)))
        spellings, uses = np.unique(listens.spelling, return_counts=True)
        return cls(weekly_charts(listens, meanings), last, spellings, uses)


@dataclass(frozen=True)
class Corpus:
    charts: Charts
    last_listens: Ints  # one for each listener
    spellings: Mapping[int, Spelling]
    meanings: Meanings  # of the spellings in use
    uses: Ints  # how many listens have each of those

    @classmethod
    def join(
        cls, portions: Sequence[Portion], spellings: Mapping[int, Spelling], meanings: Meanings
    ) -> Self:
        """The same corpus, however the listeners were divided among the portions."""
        charts = {
            listener: portion.charts[rows]
            for portion in portions
            for listener, rows in runs(portion.charts.listener)
        }
        uses = np.zeros(len(meanings), int)
        for portion in portions:
            uses[np.searchsorted(meanings.spelling, portion.spellings)] += portion.uses
        return cls(
            Charts.concatenate([portions[0].charts[:0], *map(charts.__getitem__, sorted(charts))]),
            np.concatenate([portion.last_listens for portion in portions]),
            spellings,
            meanings[uses > 0],
            uses[uses > 0],
        )

    @classmethod
    def of(cls, listens: Listens, spellings: Mapping[int, Spelling]) -> Self:
        meanings = Meanings.resolve(spellings)
        return cls.join([Portion.of(listens.distinct(), meanings)], spellings, meanings)
