"""Each source nominates artists, and each candidate gets a row of features."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from segue.arrays import Bools, Floats, Ints
from segue.discovery.evidence import Evidence
from segue.discovery.interests import NEWLY, SEASONAL, Interests
from segue.discovery.signals import Source, gather_signals
from segue.taste.profile import Profile


class _Nomination(NamedTuple):
    quota: int
    blend: Mapping[str, float]


# Likeness alone would nominate the obscure, so some sources weigh it with an artist's reach.
_NOMINATIONS = {
    Source.COLLABORATIVE: _Nomination(160, {"ease_season": 1, "ease_lifetime": 0.5}),
    Source.SEQUENCES: _Nomination(80, {"beside_newly": 1, "placed_season": 2}),
    Source.LIVE: _Nomination(80, {"beside_run": 1, "placed_run": 3, "after_track": 0.3}),
    Source.HISTORY: _Nomination(160, {"adoption": 1, "found_13": 0.8}),
    Source.TRENDS: _Nomination(40, {"taken_up": 1, "rise": 1, "fresh_26": 0.3}),
    Source.TRANSITIONS: _Nomination(20, {"from_end": -4, "audience": 0.5}),
}
# Longer lists than this raise every quota. Shorter ones are the beginnings of one list.
_LONGEST_LIST = 110
# Whether a listener goes for the new or the mainstream shows in whom they play.
_LEANINGS = ("audience", "momentum", "fresh_26", "audience_age")
# What features draw on, besides the source that lists them.
_ALSO = {
    Source.LIVE: ("adoption_today", "absence", "finds_today", "run_novelty", "run_variety"),
    Source.HISTORY: ("onward_run",),
    Source.TRANSITIONS: ("heading_length",),
}


@dataclass(frozen=True, eq=False)
class Outlook:
    """All that the evidence says for one listener. A candidate is a place in `artists`."""

    interests: Interests
    artists: Ints
    signals: dict[str, Floats]  # for each of `artists`
    habits: dict[str, float]
    features: dict[str, set[Source]]  # the signals and the habits, with what they draw on

    @classmethod
    def of(cls, evidence: Evidence, profile: Profile, heading: Floats, allowed: Bools) -> Self:
        interests = Interests.of(profile, evidence.now)
        artists, by_source = gather_signals(evidence, interests, profile.point, heading, allowed)
        habits = interests.habits | {"heading_length": float(np.linalg.norm(heading))}
        liking = interests.weights[[SEASONAL, NEWLY]].clip(min=0) + 1e-9
        liking /= liking.sum(axis=1, keepdims=True)
        trends = by_source[Source.TRENDS]
        for name in _LEANINGS:
            played, found = liking @ evidence.traits[name][interests.artists]
            habits |= {f"plays_{name}": played, f"finds_{name}": found}
            trends[f"{name}_gap"] = np.abs(trends[name] - found)
        signals = {name: each for named in by_source.values() for name, each in named.items()}
        features = {name: set[Source]() for name in (*signals, *habits)}
        for source, names in (*by_source.items(), *_ALSO.items()):
            for name in names:
                features[name].add(source)
        return cls(interests, artists, signals, habits, features)

    @cached_property
    def nominations(self) -> dict[Source, Floats]:
        return {
            source: np.asarray(sum(self.signals[name] * weight for name, weight in blend.items()))
            for source, (_, blend) in _NOMINATIONS.items()
        }

    def nominate(
        self,
        sources: Iterable[Source],
        allowed: Bools,
        count: int = _LONGEST_LIST,
        pull: Floats | float = 0,
    ) -> Ints:
        """At least `count` candidates where so many are allowed. `pull` sways every source."""
        places = np.flatnonzero(allowed)
        chosen = np.zeros(len(places), dtype=bool)
        for source in sources:
            quota = _NOMINATIONS[source].quota * max(count, _LONGEST_LIST) // _LONGEST_LIST
            if quota >= len(places):
                return places
            scores = (self.nominations[source] + pull)[places]
            chosen[np.argpartition(-scores, quota)[:quota]] = True
        return places[chosen]

    def rows(self, candidates: Ints, features: list[str]) -> Floats:
        """(candidates, features)."""
        rows = np.empty((len(features), len(candidates)), np.float32)
        for row, name in zip(rows, features, strict=True):
            row[:] = self.habits[name] if name in self.habits else self.signals[name][candidates]
        return rows.T
