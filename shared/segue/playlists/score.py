"""How well a song continues a sequence. A sequence's score is the sum over its songs.

Every method uses this score, and `draft` adds variety and the listeners' liking to it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Floats, Ints, best, distinct, unit
from segue.playlists.casebase import CaseBase
from segue.playlists.tallies import Tally

CANDIDATES = 200
# A setting is so many songs, each counting a little less than the one before.
CONTEXT = 10
DECAY = 0.9

# The terms' weights, from validation sequences. See docs/playlists.md.
PATTERNS, PATTERN_SCALE = 6.0, 4.0
VOTES, VOTE_SCALE = 0.9, 200.0
CLOSENESS = 3.2
FAME = 1.8


@dataclass(frozen=True)
class Setting:
    """What the songs at one end of a list say of the song to come there."""

    base: CaseBase
    beta: float  # the penalty on popularity
    patterns: Tally
    votes: Tally
    direction: Floats

    @classmethod
    def beside(cls, base: CaseBase, songs: Sequence[int], forward: bool, beta: float) -> Self:
        """After these songs, or else before them."""
        context = np.array(songs[: -CONTEXT - 1 : -1] if forward else songs[:CONTEXT])
        weights = DECAY ** np.arange(len(context), dtype=np.float32)
        patterns = base.patterns.completed(songs, forward)
        votes = base.cases.votes(context, weights)
        return cls(base, beta, patterns, votes, unit(weights @ base.songs.coordinates[context]))

    def candidates(self) -> Ints:
        """Songs that complete a pattern, songs of the retrieved cases, and popular songs nearby."""
        hits, points = self.base.hits
        near = hits[best(CLOSENESS * (points @ self.direction) + self._fame(hits), CANDIDATES)]
        voted = self.votes.number[best(self.votes.total, CANDIDATES)]
        return distinct(np.concatenate([self.patterns.number, voted, near]))

    def scores(self, songs: Ints) -> Floats:
        penalty = self.base.popularity[songs] ** self.beta
        # Baccigalupo and Plaza's gain: the sum of alpha^(theta - length) phi(q) / phi(u)^beta.
        gain = self.patterns.at(songs) / penalty
        return np.asarray(
            PATTERNS * np.log1p(PATTERN_SCALE * gain)
            + VOTES * np.log1p(VOTE_SCALE * self.votes.at(songs) / penalty)
            + CLOSENESS * (self.base.songs.coordinates[songs] @ self.direction)
            + self._fame(songs)
        )

    def _fame(self, songs: Ints) -> Floats:
        return FAME * (1 - self.beta) * np.log(self.base.popularity[songs])
