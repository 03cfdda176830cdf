"""A listener's live state: how much each artist matters to them, at several ranges of time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Floats, Ints, starts_run
from segue.discovery.factors import SEASON
from segue.discovery.ledger import TAKEN_UP, decay, saturate
from segue.history.calendar import WEEK
from segue.taste.profile import Profile

RANGES = ("lifetime", "season", "fortnight", "newly", "today", "run")
LIFETIME, SEASONAL, FORTNIGHT, NEWLY, TODAY, RUN = range(len(RANGES))
_LAST_ARTISTS, _LAST_TRACKS = 20, 4
_DISLIKE = 0.5


@dataclass(frozen=True, eq=False)
class Interests:
    plays: int  # not counting the liked music that stands in for plays at the time 0
    artists: Ints
    weights: Floats  # (ranges, artists); below zero for the disliked
    # Latest first:
    last_turns: Ints  # places in `artists`
    last_tracks: Ints
    habits: dict[str, float]

    @classmethod
    def of(cls, profile: Profile, now: int) -> Self:
        """`now` is the model's. Ages count from the listener's own last play."""
        plays = profile.plays
        counts = np.bincount(plays.artist, minlength=len(profile.known))
        artists = np.flatnonzero((counts > 0) | (profile.opinions != 0))
        place = np.zeros(len(counts), int)
        place[artists] = np.arange(len(artists))
        column, counts = place[plays.artist], counts[artists]
        age = (plays.time[-1] - plays.time) / WEEK
        known_for = np.zeros(len(artists))
        np.maximum.at(known_for, column, age)

        def recent(half_life: float) -> Floats:
            return np.bincount(column, decay(age, half_life), len(artists)).astype(float)

        turns = column[starts_run(column)][::-1][:_LAST_ARTISTS]
        fortnight, newly = recent(2), decay(known_for, 8) * (counts > 0)
        weights = np.array(
            [
                saturate(counts),
                saturate(recent(SEASON)),
                saturate(fortnight),
                saturate(counts) * newly,
                saturate(recent(0.1)),
                np.bincount(turns, 0.8 ** np.arange(len(turns)), len(artists)),
            ],
            np.float32,
        )
        opinions = profile.opinions[artists]
        weights *= 1 + opinions.clip(max=0)
        weights[:TODAY] += np.where(opinions < 0, _DISLIKE * opinions, opinions)

        habits = {
            "plays": np.log(len(age)),
            "artists": np.log(len(artists)),
            "pace": np.log(fortnight.sum()),
            "finds": np.log1p(newly.sum()),
            "loyalty": np.mean(counts >= TAKEN_UP),
            "weeks_on_record": np.log1p(age[0]),
            # Zero for someone who has played since the model was made.
            "absence": np.log1p(np.clip((now - plays.time[-1]) / 3600, 0, 1000)),
            "finds_today": np.log1p((decay(known_for, 0.5) * (counts > 0)).sum()),
            "run_novelty": np.mean(known_for[column[-10:]] < 0.02),
            "run_variety": np.mean(starts_run(column[-12:])),
        }
        tracks = plays.track[::-1][:_LAST_TRACKS]
        tracks = tracks[(tracks >= 0) & (opinions[column[::-1][:_LAST_TRACKS]] >= 0)]
        played = int(np.count_nonzero(plays.time))
        return cls(played, artists, weights, turns[:played], tracks, habits)
