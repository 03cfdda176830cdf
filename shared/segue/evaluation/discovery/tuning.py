"""Tunes a baseline, one setting at a time, until no change helps."""

from functools import cache
from typing import Any

from segue.arrays import Ints
from segue.evaluation.discovery.baselines import Baseline
from segue.evaluation.discovery.inputs import Inputs
from segue.evaluation.discovery.task import Measure

Settings = dict[str, Any]


def lists_of(baseline: Baseline, inputs: Inputs, measure: Measure, settings: Settings) -> Ints:
    return inputs.task.requests[measure].best(baseline.score(inputs, measure, **settings))


def tune(baseline: Baseline, earlier: Inputs | None, measure: Measure) -> Settings:
    """Without an earlier task that has the measure, each setting keeps its first value."""
    best = {name: values[0] for name, values in baseline.grid.items()}
    if earlier is None or measure not in earlier.task.requests:
        return best

    @cache
    def quality(**settings: Any) -> float:
        lists = lists_of(baseline, earlier, measure, settings)
        return float(earlier.task.requests[measure].ndcg(lists).mean())

    before = None
    while best != before:
        before = best
        for name, values in baseline.grid.items():
            best = max([best, *(best | {name: v} for v in values)], key=lambda it: quality(**it))
    return best
