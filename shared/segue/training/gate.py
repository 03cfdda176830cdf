"""Scores a new model beside the trending chart, and says when it must not take over."""

from collections.abc import Sequence

import numpy as np

from segue.contracts.models import Audit, ModelCard
from segue.discovery.discover import Discovery
from segue.discovery.truth import LIST_LENGTH, ndcg
from segue.evaluation.intervals import estimate
from segue.training.examples import Example
from segue.training.fitting import fit_ranker
from segue.training.rehearsal import Case, Rehearsal

# One listener in so many is scored, by a ranker that has not learned from them.
_HELD_OUT = 3
_MIN_SCORED = 20
# From here on, an instance's own listeners are a better guide than any number of strangers.
ENOUGH_LISTENERS = 200


def can_score(rehearsal: Rehearsal) -> bool:
    """Whether enough listeners have discovered anything since its cut."""
    return len(_held_out(rehearsal)) >= _MIN_SCORED


def audit(latest: Rehearsal, examples: Sequence[Example]) -> Audit:
    """Of the ranker that these examples teach; of the fixed blend where there are none."""
    asked = [(case, found) for case in _held_out(latest) if (found := latest.ask(case, latest.cut))]
    ranker = fit_ranker([each for each in examples if each.listener % _HELD_OUT])
    discovery = Discovery(latest.evidence, ranker)
    chart = np.argsort(-latest.evidence.newcomers, kind="stable")
    scores = []
    for case, (outlook, new) in asked:
        truth = case.artists[case.taken_up]
        lists = discovery.rank(outlook, new, LIST_LENGTH).artists, chart[new[chart]]
        scores.append([ndcg(np.isin(each[:LIST_LENGTH], truth), len(truth)) for each in lists])
    model, trending = np.array(scores).T
    lead = estimate(model - trending)
    return Audit(
        listeners=len(asked), model=model.mean(), trending=trending.mean(), best_lead=lead.high
    )


def objection(new: ModelCard, serving: ModelCard) -> str | None:
    """Why the serving model should stay, if it should."""
    if (scored := new.audit) and not scored.best_lead >= 0:
        return (
            f"it scores {scored.model:.3f} on its latest cut, clearly below the trending "
            f"chart's {scored.trending:.3f}"
        )
    if serving.imported and new.listeners < min(serving.listeners, ENOUGH_LISTENERS):
        return (
            f"it learned from {new.listeners:,} listeners, and the imported model from "
            f"{serving.listeners:,}"
        )
    return None


def _held_out(rehearsal: Rehearsal) -> list[Case]:
    settled = (case for case in rehearsal.cases if case.plays.time[0] < rehearsal.cut)
    return [case for case in settled if case.listener % _HELD_OUT == 0]
