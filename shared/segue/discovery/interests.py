"""A listener's live state: how much each artist matters to them, at several ranges of time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Floats, Ints, distinct, starts_run
from segue.discovery.ledger import TAKEN_UP, decay, saturate
from segue.history.calendar import WEEK
from segue.taste.profile import PRESENT_PLAYS, Profile

RANGES = ("lifetime", "season", "fortnight", "newly", "today", "run")
LIFETIME, SEASONAL, FORTNIGHT, NEWLY, TODAY, RUN = range(len(RANGES))
_LAST_ARTISTS, _LAST_TRACKS = 20, 4
_DISLIKE = 0.5
# More artists than these add to an answer's cost, and not to its quality.
_MAX_ARTISTS = 500


@dataclass(frozen=True, eq=False)
class Interests:
    plays: int  # not counting the liked music that stands in for plays at the time 0
    artists: Ints  # those who matter most, in order
    weights: Floats  # (ranges, artists); below zero for the disliked
    # Latest first:
    last_artists: Ints
    last_tracks: Ints
    habits: dict[str, float]

    @classmethod
    def of(cls, profile: Profile, now: int) -> Self:
        """`now` is the model's. Ages count from the listener's own last play."""
        plays, tallies = profile.plays[-PRESENT_PLAYS:], profile.tallies
        latest = int(plays.time[-1])
        artists = distinct(np.append(tallies.artist, np.flatnonzero(profile.opinions != 0)))
        places = artists.searchsorted(tallies.artist)
        known_for = (latest - tallies.first) / WEEK
        season, fortnight, today = tallies.recent_at(latest)
        lifetime, newly = saturate(tallies.plays), decay(known_for, 8)
        turns = plays.artist[starts_run(plays.artist)][::-1][:_LAST_ARTISTS]

        weights = np.zeros((len(RANGES), len(artists)), np.float32)
        weights[:RUN, places] = (
            lifetime,
            saturate(season),
            saturate(fortnight),
            lifetime * newly,
            saturate(today),
        )
        np.add.at(weights[RUN], artists.searchsorted(turns), 0.8 ** np.arange(len(turns)))
        opinions = profile.opinions[artists]
        if opinions.any():
            weights *= 1 + opinions.clip(max=0)
            weights[:TODAY] += np.where(opinions < 0, _DISLIKE * opinions, opinions)

        novel = known_for[tallies.artist.searchsorted(plays.artist[-10:])] < 0.02
        habits = {
            "plays": np.log(tallies.plays.sum()),
            "artists": np.log(len(artists)),
            "pace": np.log(fortnight.sum()),
            "finds": np.log1p(newly.sum()),
            "loyalty": np.count_nonzero(tallies.plays >= TAKEN_UP) / len(artists),
            "weeks_on_record": np.log1p(known_for.max()),
            # Zero for someone who has played since the model was made.
            "absence": np.log1p(min(max((now - latest) / 3600, 0), 1000)),
            "finds_today": np.log1p(decay(known_for, 0.5).sum()),
            "run_novelty": novel.sum() / len(novel),
            "run_variety": starts_run(plays.artist[-12:]).sum() / min(len(plays), 12),
        }
        last = plays[: -_LAST_TRACKS - 1 : -1]
        tracks = last.track[(last.track >= 0) & (profile.opinions[last.artist] >= 0)]
        played = int(tallies.plays.sum()) - np.count_nonzero(profile.plays.time == 0)
        kept = _foremost(weights)
        return cls(int(played), artists[kept], weights[:, kept], turns[:played], tracks, habits)


def _foremost(weights: Floats) -> Ints | slice:
    """The artists with the greatest share of all ranges together."""
    if weights.shape[1] <= _MAX_ARTISTS:
        return slice(None)
    sizes = np.abs(weights)
    shares = 1 / sizes.sum(axis=1).clip(min=1e-9) @ sizes
    return np.sort(np.argpartition(-shares, _MAX_ARTISTS)[:_MAX_ARTISTS])
