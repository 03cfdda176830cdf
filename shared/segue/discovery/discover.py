"""From a profile to new artists: candidates, the ranker's order, and the pull of adventure."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from segue.arrays import Bools, Floats, Ints
from segue.discovery.candidates import Outlook
from segue.discovery.evidence import Evidence
from segue.discovery.ranker import Ranker
from segue.discovery.reasons import reasons
from segue.taste.picks import Pick
from segue.taste.profile import Profile

# At full adventure, in the ranker's units. Distance stops paying a little past that of the
# average artist, or the list would be of whoever is strangest.
_FOR_DISTANCE, _FAR_ENOUGH = 6.0, 1.05
_FOR_HEADING = 3.0
# The ranker learns where settled listeners go next. With fewer plays, a taste has yet to be met.
_NEWCOMER_PLAYS = 50


class Ranking(NamedTuple):
    artists: Ints
    scores: Floats
    candidates: Ints  # their places in the outlook


@dataclass(frozen=True, eq=False)
class Discovery:
    evidence: Evidence
    ranker: Ranker

    def picks(
        self,
        profile: Profile,
        heading: Floats,
        allowed: Bools,
        count: int,
        adventure: float,
        names: list[str],
    ) -> list[Pick]:
        """`heading` is the listener's region vector, or zero where there is no coherent one."""
        outlook = Outlook.of(self.evidence, profile, heading, allowed)
        artists, scores, candidates = self.rank(outlook, allowed, count, adventure)
        why = reasons(self.evidence, outlook, candidates, count, adventure, names)
        odds = np.exp(scores[:count] - scores[:1])
        return list(map(Pick, artists[:count].tolist(), odds.tolist(), why))

    def rank(self, outlook: Outlook, allowed: Bools, count: int, adventure: float = 0) -> Ranking:
        """All candidates, best first."""
        distance, along = outlook.signals["distance"], outlook.signals["along_heading"]
        # Squared, since the first steps away would otherwise be the longest.
        pull = adventure**2 * (
            _FOR_DISTANCE * distance.clip(max=_FAR_ENOUGH) + _FOR_HEADING * along
        )
        ranker = self.ranker if outlook.interests.plays >= _NEWCOMER_PLAYS else Ranker.fixed_blend()
        candidates = outlook.nominate(ranker.sources, allowed[outlook.artists], count, pull)
        scores = ranker.score(outlook.rows(candidates, ranker.features)) + pull[candidates]
        order = np.argsort(-scores, kind="stable")
        return Ranking(outlook.artists[candidates[order]], scores[order], candidates[order])
