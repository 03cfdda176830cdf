"""Collaborative filtering: a short vector for each artist, from who plays them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Floats, starts_run, unit
from segue.discovery.ledger import Ledger, decay, saturate
from segue.matrices import scaled, tally, top_axes

RANK = 96
SEASON = 13  # weeks
# With as many factors as listeners, the factors would spell out each listener's plays.
_LISTENERS_A_FACTOR = 4
_SEASON_RIDGE, _LIFETIME_RIDGE = 500, 700


@dataclass(frozen=True, eq=False)
class Factors:
    """Each is (artists, rank)."""

    season: Floats  # by what listeners play these months
    lifetime: Floats  # by all that they ever played
    weekly: Floats  # unit vectors, close for artists who are played in the same week

    @classmethod
    def learn(cls, ledger: Ledger) -> Self:
        rank = int(np.clip(ledger.shape[0] // _LISTENERS_A_FACTOR, 2, RANK))
        season = ledger.matrix(saturate(ledger.recent(SEASON)))
        lifetime = ledger.matrix(saturate(ledger.count))
        strengths, axes = top_axes(_weeks(ledger), rank)
        return cls(
            low_rank_ease(season, rank, _SEASON_RIDGE),
            low_rank_ease(lifetime, rank, _LIFETIME_RIDGE),
            unit(axes * np.sqrt(strengths)),
        )


def low_rank_ease(plays: csr_array, rank: int, ridge: float) -> Floats:
    """V such that V Vᵀ is the ridge regression of every artist on all: EASE, in linear space."""
    strengths, axes = top_axes(plays, rank)
    return np.asarray(axes * strengths / np.sqrt(strengths**2 + ridge))


def _weeks(ledger: Ledger) -> csr_array:
    """Listener-weeks by artists, scaled so that neither busy weeks nor stars lead."""
    new_week = starts_run(ledger.plays.listener, ledger.age.astype(np.int32))
    weeks = tally(new_week, ledger.plays.artist, ledger.shape[1]).astype(np.float32)
    weeks.data = saturate(weeks.data)
    by_week = decay(ledger.age[new_week], 104) / np.sqrt(np.diff(weeks.indptr) + 10)
    return scaled(weeks, by_week, (weeks.sum(axis=0) + 10) ** -0.35)
