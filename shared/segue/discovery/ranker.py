"""Weighs the evidence: a linear score, and boosted trees that correct it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from segue.arrays import Bools, Floats
from segue.discovery.forest import Forest
from segue.discovery.signals import Source

# For where there is too little history to learn from, and for newcomers.
_BLEND = {
    "ease_season": 0.2,
    "ease_lifetime": 0.25,
    "beside_newly": 0.15,
    "placed_season": 1.0,
    "beside_run": 0.1,
    "placed_run": 0.5,
    "adoption": 0.3,
    "playing_13": 0.4,
    "taken_up": 0.2,
    "from_end": -0.3,
}


@dataclass(frozen=True, eq=False)
class Ranker:
    sources: list[Source]  # those that nominate candidates
    features: list[str]
    # (2, features). The second row is added for a listener who is in the middle of listening.
    weights: Floats
    trees: str  # LightGBM's text format; empty in the fixed blend

    @classmethod
    def fixed_blend(cls) -> Self:
        weights = np.array([list(_BLEND.values()), [0] * len(_BLEND)], np.float32)
        return cls(list(Source), list(_BLEND), weights, "")

    def score(self, rows: Floats) -> Floats:
        """From (candidates, features)."""
        always, if_live = self.weights @ rows.T
        scores = always + is_live(rows, self.features) * if_live
        if self.trees and len(rows):
            scores = scores + self._forest.score(rows)
        return np.asarray(scores)

    @cached_property
    def _forest(self) -> Forest:
        return Forest.of(self.trees)


def is_live(rows: Floats, features: list[str]) -> Bools:
    if "absence" not in features:
        return np.zeros(len(rows), dtype=bool)
    return np.asarray(rows[:, features.index("absence")] == 0)
