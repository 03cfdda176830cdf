"""How often a listener played their notable artists, week by week."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import (
    Bools,
    Ints,
    distinct,
    number,
    order_by,
    rank_in_run,
    run_lengths,
    starts_run,
)
from segue.catalogue.credits import without_guests
from segue.catalogue.spellings import Spelling
from segue.history.calendar import week_of
from segue.history.plays import Plays
from segue.taste.map import MusicMap

# An artist is notable as one of the first so many of a week, or of the whole history.
OF_A_WEEK, OF_ALL_TIME = 3, 100
# A longer silence is cut to a few weeks, or one stray listen would squeeze all the others.
LONGEST_SILENCE, CUT_SILENCE = 26, 4
LONGEST_NAME = 60


@dataclass(frozen=True)
class Diary:
    weeks: Ints  # the calendar's number of each column
    totals: Ints  # each week's plays, of all artists
    everybody: int  # how many artists were played, notable or not
    plays: Ints  # (notable artists, weeks), the most played first
    mapped: Ints  # each one's number on the map, or -1
    spellings: Ints  # one of each
    leaders: list[list[int]]  # the rows of each week's first artists

    @classmethod
    def of(cls, plays: Plays, music_map: MusicMap) -> Self:
        """Of one listener."""
        week = week_of(plays.time)
        weeks = timeline(distinct(week))
        column = weeks.searchsorted(week)
        keys, artist = number(music_map.artist_aliases(plays.artist))
        overall = np.bincount(artist)

        cells = np.sort(column * len(keys) + artist)
        starts = np.flatnonzero(starts_run(cells))
        (when, who), count = np.divmod(cells[starts], len(keys)), run_lengths(starts, len(cells))
        order = order_by(when, -count, -overall[who])
        leading = order[rank_in_run(when[order]) < OF_A_WEEK]

        ranked = np.argsort(-overall, kind="stable")
        notable = ranked[np.isin(ranked, np.append(ranked[:OF_ALL_TIME], who[leading]))]
        row = np.full(len(keys), -1)
        row[notable] = np.arange(len(notable))
        table, kept = np.zeros((len(notable), len(weeks)), np.int32), row[who] >= 0
        table[row[who[kept]], when[kept]] = count[kept]

        leaders: list[list[int]] = [[] for _ in weeks]
        for moment, leader in zip(when[leading].tolist(), row[who[leading]].tolist(), strict=True):
            leaders[moment].append(leader)
        spellings = np.empty(len(keys), plays.spelling.dtype)
        spellings[artist] = plays.spelling
        totals, mapped = np.bincount(column), music_map.artists(keys[notable])
        return cls(weeks, totals, len(keys), table, mapped, spellings[notable], leaders)

    @property
    def unnamed(self) -> list[int]:
        """The spellings that `names` needs, since the map lacks their artists."""
        return list(self.spellings[self.mapped < 0].tolist())

    def names(self, music_map: MusicMap, spellings: Mapping[int, Spelling]) -> list[str]:
        return [
            label(music_map.artist_names[n] if n >= 0 else without_guests(spellings[each].artist))
            for n, each in zip(self.mapped.tolist(), self.spellings.tolist(), strict=True)
        ]

    def typical(self, first: int, last: int, preferred: Bools | None = None) -> list[int]:
        """The rows of three artists played much in these weeks, and little outside them."""
        inside = self.plays[:, first : last + 1].sum(axis=1)
        score = inside * np.sqrt(inside / self.plays.sum(axis=1))
        if preferred is not None and score[preferred].any():
            score *= preferred
        return [row for row in np.argsort(-score, kind="stable")[:3].tolist() if score[row]]


def timeline(played: Ints) -> Ints:
    """These sorted weeks, with the silent ones between them."""
    if not len(played):
        return played
    steps = np.append(np.diff(played), 1)
    steps[steps > LONGEST_SILENCE + 1] = CUT_SILENCE + 1
    weeks = played.repeat(steps)
    return weeks + rank_in_run(weeks)


def label(name: str) -> str:
    """On one line, and short enough for a chart."""
    name = " ".join(name.split())
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
