"""What listeners adopted next, given the taste that they had at the time.

A softmax regression from a past taste to the artists first played in the weeks after it. Artists
whom the listener already knew are left out of the choice, and so is each period's own fashion.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from segue.arrays import Floats, Ints, unit
from segue.discovery.factors import SEASON, Factors
from segue.discovery.ledger import TAKEN_UP, Ledger, saturate
from segue.discovery.sequences import Sequences

_PERIODS, _PERIOD_WEEKS = 13, 6
_HALF_LIFE = 52
# These bound the work. Artists past the limit keep the vector that the others imply for them.
_MAX_EXAMPLES, _MAX_ARTISTS = 20_000, 6000
_STEPS, _BATCH, _RATE = 60, 768, 0.15
_RIDGE = 0.6
_PRIOR = 3
_AXES_A_PART = 36


@dataclass(frozen=True, eq=False)
class _Examples:
    taste: Floats  # (examples, rank)
    known: csr_array  # (examples, artists)
    adopted: csr_array
    period: Ints
    fashion: Floats  # (periods, artists): log odds


@dataclass(frozen=True, eq=False)
class Adoption:
    """Both are (artists, rank)."""

    axes: Floats  # a taste is the unit sum of its artists' rows
    vectors: Floats

    @classmethod
    def learn(cls, ledger: Ledger, factors: Factors, sequences: Sequences) -> Self:
        parts = factors.season, factors.lifetime, factors.weekly / 20, sequences.place / 20
        axes = np.hstack([part[:, :_AXES_A_PART] for part in parts])
        return cls(axes, _fit(ledger, axes))

    def taste(self, artists: Ints, weights: Floats) -> Floats:
        """Its product with an artist's vector is the log of how much likelier they are."""
        return unit(weights @ self.axes.take(artists, axis=0))


def _fit(ledger: Ledger, axes: Floats) -> Floats:
    directions = unit(axes)
    head = np.argsort(-np.bincount(ledger.artist), kind="stable")[:_MAX_ARTISTS]
    examples = _examples(ledger, axes, head)
    prior = _PRIOR * np.eye(directions.shape[1], dtype=np.float32)
    # An artist's vector is their own part, plus a linear image of their factors.
    heads = directions[head]
    own, shared = np.zeros_like(heads), prior.copy()
    steppers = _Adam(own), _Adam(shared)
    count, rng = len(examples.period), np.random.default_rng(0)
    for _ in range(_STEPS if count else 0):
        rows = rng.permutation(count)[:_BATCH]
        slope = _slope(examples, rows, own + heads @ shared) * (count / len(rows))
        slopes = slope + _RIDGE * own, heads.T @ slope + _RIDGE * (shared - prior)
        for stepper, each in zip(steppers, slopes, strict=True):
            stepper.step(each)
    vectors = directions @ shared
    vectors[head] += own
    return np.asarray(vectors)


def _examples(ledger: Ledger, axes: Floats, head: Ints) -> _Examples:
    tastes, known, adopted, fashion = [], [], [], []
    audience = np.bincount(ledger.artist)[head]
    rng = np.random.default_rng(0)
    for back, recent in enumerate(ledger.recent_before(SEASON, _PERIOD_WEEKS, _PERIODS), 1):
        weeks_ago = back * _PERIOD_WEEKS
        before = ledger.known_for >= weeks_ago
        new = ~before & (ledger.known_for >= weeks_ago - _PERIOD_WEEKS)
        season = ledger.matrix(saturate(recent))
        gains = ledger.matrix(new * np.where(ledger.count >= TAKEN_UP, 1, 0.4))[:, head]
        chart, total = gains.sum(axis=0), gains.sum(axis=1)
        rows = np.flatnonzero((season.sum(axis=1) > 3) & (total > 0))
        rows = rng.permutation(rows)[: _MAX_EXAMPLES // _PERIODS]
        # Those who try everything must not outvote the rest.
        weight = (total[rows] + 3) ** -0.3 * 0.5 ** (weeks_ago / _HALF_LIFE)
        tastes.append(unit(season[rows] @ axes))
        known.append(ledger.matrix(before)[rows][:, head])
        adopted.append(gains[rows] * weight[:, None])
        fashion.append(np.log(chart + audience * chart.sum() / audience.sum() + 0.05))
    period = np.repeat(np.arange(_PERIODS), [len(each) for each in tastes])
    return _Examples(
        np.vstack(tastes),
        vstack(known, "csr"),
        vstack(adopted, "csr"),
        period,
        np.array(fashion, np.float32),
    )


def _slope(examples: _Examples, rows: Ints, vectors: Floats) -> Floats:
    """Of the cross-entropy of these examples, by the artists' vectors."""
    tastes, adopted = examples.taste[rows], examples.adopted[rows]
    # With a column for each period, the one product adds its fashion too.
    periods = np.eye(_PERIODS, dtype=np.float32)[examples.period[rows]]
    odds = np.hstack([tastes, periods]) @ np.vstack([vectors.T, examples.fashion])
    np.exp(odds, out=odds)
    odds[examples.known[rows].nonzero()] = 0
    expected = odds.T @ (
        tastes * (adopted.sum(axis=1) / odds.sum(axis=1))[:, None].astype(np.float32)
    )
    return np.asarray(expected - adopted.T @ tastes)


class _Adam:
    """Moves an array in place, by steps that shrink to nothing."""

    def __init__(self, values: Floats) -> None:
        self._values, self._steps = values, 0
        self._mean, self._square = np.zeros_like(values), np.zeros_like(values)

    def step(self, slope: Floats) -> None:
        self._steps += 1
        self._mean += 0.2 * (slope - self._mean)
        self._square += 0.05 * (slope**2 - self._square)
        mean, square = self._mean / (1 - 0.8**self._steps), self._square / (1 - 0.95**self._steps)
        self._values -= _RATE * (1 - self._steps / (_STEPS + 1)) * mean / (np.sqrt(square) + 1e-6)
