from dataclasses import replace

import numpy as np
import pytest

from segue.history.calendar import WEEK
from segue.simulation.listeners import FIRST_MONDAY
from segue.training import rehearsal
from segue.training.examples import examples_of
from segue.training.gate import audit, objection
from segue.training.rehearsal import Rehearsal


@pytest.fixture(scope="module")
def rehearsals(corpus):
    return [Rehearsal.at(FIRST_MONDAY + week * WEEK, corpus, 10) for week in (36, 28)]


def test_a_ranker_that_learned_the_wrong_lesson_is_held_back(rehearsals, model):
    examples = [each for cut in rehearsals for each in examples_of(cut, 1)]
    wrong = [replace(each, gains=np.float64(each.gains == 0)) for each in examples]

    def verdict(lessons):
        card = model.card.model_copy(update={"audit": audit(rehearsals[0], lessons)})
        return objection(card, model.card)

    assert verdict(examples) is None
    assert "clearly below the trending chart" in verdict(wrong)


@pytest.mark.parametrize(("own", "is_held"), [(4, True), (199, True), (200, False)])
def test_an_imported_model_yields_only_to_enough_listeners(model, own, is_held):
    imported = model.card.model_copy(update={"imported": True, "listeners": 5000})
    card = model.card.model_copy(update={"listeners": own, "audit": None})
    assert (objection(card, imported) is not None) == is_held
    assert objection(card, model.card) is None


def test_three_cuts_with_enough_listeners_end_the_rehearsals(corpus, monkeypatch):
    monkeypatch.setattr(rehearsal, "_MAX_LISTENERS", 5)
    assert [len(each.cases) for each in rehearsal.rehearsals(corpus, 10)] == [5, 5, 5]
