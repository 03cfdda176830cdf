"""Collaborative filtering: a short vector for each artist, from who plays them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Floats, starts_run
from segue.discovery.ledger import Ledger, decay, saturate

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


def top_axes(matrix: csr_array, rank: int) -> tuple[Floats, Floats]:
    """The largest singular values, and their right vectors as columns.

    Subspace iteration: at this rank ARPACK takes several times as long, for no better ranking.
    """
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], rank + 20), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis)).Q
    image = matrix @ basis
    squares, turn = np.linalg.eigh(image.T @ image)
    return np.sqrt(squares[::-1][:rank].clip(min=0)), basis @ turn[:, ::-1][:, :rank]


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9))


def _weeks(ledger: Ledger) -> csr_array:
    """Listener-weeks by artists, scaled so that neither busy weeks nor stars lead."""
    week = ledger.age.astype(int)
    row = np.cumsum(starts_run(ledger.plays.listener, week)) - 1
    ones = np.ones(len(row), np.float32)
    weeks = csr_array((ones, (row, ledger.plays.artist)), (row[-1] + 1, ledger.shape[1]))
    weeks.data = saturate(weeks.data)
    age = ledger.age[starts_run(row)]
    by_week = decay(age, 104) / np.sqrt(np.diff(weeks.indptr) + 10)
    return csr_array(weeks * by_week[:, None] / (weeks.sum(axis=0) + 10) ** 0.35, dtype=np.float32)
