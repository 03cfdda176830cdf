"""Learns a model from everybody's plays."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

import numpy as np

from segue.contracts.models import Audit, ModelCard
from segue.discovery.discover import Discovery
from segue.discovery.entry import learn_appeal
from segue.discovery.evidence import Evidence
from segue.discovery.ledger import Ledger
from segue.taste.map import MusicMap
from segue.training.corpus import Corpus
from segue.training.examples import Example, examples_of
from segue.training.expertise import expertise_of
from segue.training.fitting import fit_ranker
from segue.training.gate import audit, can_score
from segue.training.maps import learn_map
from segue.training.model import Model, SharedModel
from segue.training.rehearsal import Rehearsal, rehearsals
from segue.training.threads import aside, one_ahead

# Fewer listeners cannot teach a ranker, so no cut is rehearsed.
_MIN_LISTENERS = 50
_MIN_EXAMPLES = 500
# Each earlier cut weighs this much of the next.
_FADING = 0.8


@dataclass(frozen=True)
class Lessons:
    """What the earlier cuts of a corpus teach."""

    examples: list[Example]
    latest: Rehearsal | None  # that can score a ranker

    @classmethod
    def of(cls, corpus: Corpus, dimensions: int) -> Self:
        if len(corpus.listeners) < _MIN_LISTENERS:
            return cls([], None)
        examples, latest = list[Example](), None
        for back, rehearsal in enumerate(one_ahead(rehearsals(corpus, dimensions))):
            examples += examples_of(rehearsal, _FADING**back)
            latest = latest or (rehearsal if can_score(rehearsal) else None)
        # A ranker that cannot be scored is not learned.
        if latest is None or len(examples) < _MIN_EXAMPLES:
            examples = []
        return cls(examples, latest)

    def audit(self) -> Audit | None:
        return audit(self.latest, self.examples) if self.latest else None


def learn(
    corpus: Corpus, dimensions: int, earlier: MusicMap | None = None, lessons: Lessons | None = None
) -> SharedModel:
    """The map is turned to match the `earlier` one. Raises TooLittleData."""
    music_map = learn_map(corpus, dimensions, earlier)
    lessons = lessons or Lessons.of(corpus, dimensions)
    # The audit fits a ranker of its own.
    with aside(lessons.audit) as audited:
        ranker = fit_ranker(lessons.examples)
        plays = corpus.mapped(music_map)
        ledger = Ledger.of(plays, len(music_map.artist_keys), corpus.now)
        discovery = Discovery(Evidence.learn(ledger, music_map, corpus.now), ranker)
    card = ModelCard(
        now=datetime.fromtimestamp(corpus.now, UTC),
        listeners=len(corpus.listeners),
        plays=len(corpus),
        mapped_share=np.count_nonzero(plays.track >= 0) / len(corpus),
        tracks=len(music_map.track_keys),
        artists=len(music_map.artist_keys),
        dimensions=dimensions,
        ranker="learned" if ranker.trees else "fixed_blend",
        audit=audited.result(),
    )
    return SharedModel(card, music_map, discovery, learn_appeal(ledger, music_map))


def complete(shared: SharedModel, corpus: Corpus) -> Model:
    """Adds the part that holds listeners' data. The corpus need not be the one it came from."""
    meanings = corpus.meanings[corpus.uses > 0]
    expertise = expertise_of(corpus, shared.map)
    return Model(shared.card, shared.map, shared.discovery, shared.appeal, expertise, meanings)
