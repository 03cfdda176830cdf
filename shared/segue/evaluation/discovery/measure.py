"""Runs Segue and the baselines on one task, and compares them."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from segue.arrays import Floats, Ints
from segue.discovery.truth import HORIZON
from segue.errors import TooLittleData
from segue.evaluation.discovery.baselines import BASELINES
from segue.evaluation.discovery.inputs import Inputs
from segue.evaluation.discovery.product import Product
from segue.evaluation.discovery.report import DiscoveryReport, Lead, Method
from segue.evaluation.discovery.studies import ablations, adventures, character
from segue.evaluation.discovery.task import Measure, Requests, Task
from segue.evaluation.discovery.tuning import lists_of, tune
from segue.evaluation.intervals import Estimate, estimate
from segue.history.calendar import WEEK
from segue.training.learn import Lessons

Lists = Mapping[Measure, Ints]


def measure_discovery(
    product: Product, ablate: Lessons | None, announce: Callable[[str], None]
) -> DiscoveryReport:
    """With the lessons that a ranker was learned from, the report has an ablation."""
    task, earlier = product.task, None
    # The baselines are tuned on a task whose truth ends at the cut.
    with suppress(TooLittleData):
        earlier = Inputs(Task.at(task.cut - HORIZON, task.past))

    inputs, lists, methods = Inputs(task), dict[str, Lists](), []
    for name, baseline in BASELINES.items():
        announce(f"Tuning {name}")
        measures = [m for m in task.requests if m == "next" or not baseline.next_only]
        tuned = {measure: tune(baseline, earlier, measure) for measure in measures}
        lists[name] = {m: lists_of(baseline, inputs, m, tuned[m]) for m in measures}
        methods.append(_method(task, name, lists[name]).model_copy(update={"settings": tuned}))

    announce("Asking Segue")
    own = {
        strategy: {m: product.lists(asked, strategy=strategy) for m, asked in task.requests.items()}
        for strategy in ("transition", "discover")
    }
    methods += [_method(task, f"Segue: {strategy}", each) for strategy, each in own.items()]
    scores = {m: task.requests[m].ndcg(each) for m, each in own["discover"].items()}
    leads = {
        str(m): _lead(task.requests[m], mine, {n: it[m] for n, it in lists.items() if m in it})
        for m, mine in scores.items()
    }
    report = DiscoveryReport(
        tuned=bool(earlier),
        ranker="learned" if product.snapshot.discovery.ranker.trees else "fixed_blend",
        weeks_of_truth=min(HORIZON, product.corpus.now - task.cut) / WEEK,
        methods=methods,
        leads=leads,
        adventure=list(adventures(product)),
    )
    if ablate and ablate.examples:
        announce("Leaving out evidence")
        scores.pop("established", None)
        report.ablation = list(ablations(product, ablate, scores))
    return report


def _method(task: Task, name: str, lists: Lists) -> Method:
    return Method(
        name=name,
        ndcg={m: estimate(task.requests[m].ndcg(each)) for m, each in lists.items()},
        character=character(task, lists["discovery"]) if "discovery" in lists else None,
    )


def _lead(requests: Requests, own: Floats, baselines: Mapping[str, Ints]) -> Lead:
    scores = {name: requests.ndcg(lists) for name, lists in baselines.items()}
    best = max(scores, key=lambda name: scores[name].mean())
    rival = scores[best]
    return Lead(
        listeners=len(own),
        requests=len(requests.listener),
        best_baseline=best,
        ratio=_ratio(own, rival) if rival.any() else None,
    )


def _ratio(own: Floats, rival: Floats) -> Estimate:
    """Of the two means. Each listener's influence on it is what gets resampled."""
    ratio = own.mean() / rival.mean()
    return estimate(ratio + (own - ratio * rival) / rival.mean())
