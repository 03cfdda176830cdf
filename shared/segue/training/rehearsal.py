"""An earlier cut of the corpus: what a model would have known then, and what happened next."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from segue.arrays import Bools, Ints, runs
from segue.contracts.requests import DEFAULT_REGION
from segue.discovery.candidates import Outlook
from segue.discovery.evidence import Evidence
from segue.discovery.ledger import TAKEN_UP, Ledger
from segue.discovery.truth import FirstPlays
from segue.errors import TooLittleData
from segue.history.calendar import WEEK
from segue.taste.centroids import weekly_centroids
from segue.taste.field import Field
from segue.taste.map import MusicMap
from segue.taste.profile import MappedPlays, Profile
from segue.taste.refinement import refine
from segue.taste.transitions import Transitions, find_transitions
from segue.training.corpus import Corpus
from segue.training.maps import learn_map

# Cuts lie a step apart, back from the present. A step is a quarter, or less in a short record.
_CUTS = 6
_LONGEST_STEP = 13 * WEEK
# More listeners than this, at one cut, no longer improve the ranker.
_MAX_LISTENERS = 1000
# Nor do more cuts with that many, and each costs almost as much as the model itself.
_ENOUGH_FULL_CUTS = 3


@dataclass(frozen=True)
class Case:
    """One listener, and the artists whom they first played after the cut."""

    listener: int
    plays: MappedPlays  # all of them, the later ones too
    artists: Ints
    times: Ints
    taken_up: Bools


@dataclass(frozen=True)
class Rehearsal:
    cut: int
    map: MusicMap
    field: Field
    evidence: Evidence
    cases: list[Case]

    @classmethod
    def at(cls, cut: int, corpus: Corpus, dimensions: int) -> Self:
        """Raises TooLittleData."""
        past = corpus.before(cut)
        music_map = learn_map(past, dimensions)
        ledger = Ledger.of(past.mapped(music_map), len(music_map.artist_keys), past.now)
        evidence = Evidence.learn(ledger, music_map, past.now)
        # Listeners' ids are hashes, so the first are a fair sample.
        cases = (case for part in corpus.portions() for case in _cases(part.mapped(music_map), cut))
        field = derive_field(past, music_map)
        return cls(cut, music_map, field, evidence, list(islice(cases, _MAX_LISTENERS)))

    def ask(self, case: Case, time: int) -> tuple[Outlook, Bools] | None:
        """What a request just before `time` is answered from, and the artists who are new then."""
        if not len(plays := case.plays[: np.searchsorted(case.plays.time, time)]):
            return None
        profile = Profile.of(plays, self.map)
        region = self.field.region(profile.point, DEFAULT_REGION, but=case.listener)
        heading = region.vector if region and region.coherent else np.zeros_like(profile.point)
        return Outlook.of(self.evidence, profile, heading, ~profile.known), ~profile.known


def rehearsals(corpus: Corpus, dimensions: int) -> Iterator[Rehearsal]:
    """Latest first, as far back as it helps and there is enough for a map."""
    span = corpus.now - corpus.began
    step = int(np.clip(span // (_CUTS + 2), WEEK, _LONGEST_STEP))
    full = 0
    with suppress(TooLittleData):
        for back in range(1, _CUTS + 1):
            rehearsal = Rehearsal.at(corpus.now - back * step, corpus, dimensions)
            yield rehearsal
            full += len(rehearsal.cases) == _MAX_LISTENERS
            if full == _ENOUGH_FULL_CUTS:
                return


def derive_field(corpus: Corpus, music_map: MusicMap) -> Field:
    """What the services derive piece by piece, all at once."""
    weeks = (weekly_centroids(part.charts, music_map) for part in corpus.portions())
    return Field.of(refine(Transitions.concatenate(list(map(find_transitions, weeks)))))


def _cases(plays: MappedPlays, cut: int) -> list[Case]:
    firsts, histories = FirstPlays.after(plays, cut), dict(runs(plays.listener))
    return [
        Case(listener, plays[histories[listener]], new.artist, new.time, new.plays >= TAKEN_UP)
        for listener, rows in runs(firsts.listener)
        if ((new := firsts[rows]).plays >= TAKEN_UP).any()
    ]
