"""All that is known about artists at one time. Its size is linear in the catalogue."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from segue.arrays import Floats, Ints
from segue.discovery.adoption import Adoption
from segue.discovery.factors import Factors
from segue.discovery.ledger import Ledger
from segue.discovery.pool import Pools
from segue.discovery.sequences import Sequences
from segue.discovery.trends import learn_traits
from segue.taste.map import MusicMap

TRENDING_WEEKS = 13


@dataclass(frozen=True, eq=False)
class Evidence:
    now: int
    factors: Factors
    sequences: Sequences
    adoption: Adoption
    traits: dict[str, Floats]
    positions: Floats  # (artists, dimensions): on the map
    newcomers: Ints  # how many first played each artist in the last TRENDING_WEEKS

    @classmethod
    def learn(cls, ledger: Ledger, music_map: MusicMap, now: int) -> Self:
        factors, sequences = Factors.learn(ledger), Sequences.learn(ledger, len(music_map.titles))
        return cls(
            now,
            factors,
            sequences,
            Adoption.learn(ledger, factors, sequences),
            learn_traits(ledger, music_map),
            music_map.artist_centres,
            ledger.by_artist(ledger.known_for < TRENDING_WEEKS).astype(np.int32),
        )

    @cached_property
    def pools(self) -> Pools:
        tables = {
            **vars(self.factors),
            "place": self.sequences.place,
            "adoption": self.adoption.vectors,
            "positions": self.positions,
            "traits": np.column_stack(list(self.traits.values())),
        }
        return Pools.of(tables, self.traits["playing_13"])
