"""What `segue evaluate` says of discovery. Every score is NDCG@20 unless named otherwise."""

from typing import Any, Literal

from pydantic import BaseModel

from segue.evaluation.intervals import Estimate


class Character(BaseModel):
    """Of the lists asked for at the cut."""

    recall: float
    coverage: float  # the share of all artists that is in some list
    popularity: float  # the mean number of listeners before the cut
    distance: float  # from the listener, on the reference map


class Method(BaseModel):
    name: str
    ndcg: dict[str, Estimate]  # by measure
    character: Character | None
    settings: dict[str, dict[str, Any]] = {}  # as tuned, by measure


class Lead(BaseModel):
    listeners: int
    requests: int
    best_baseline: str
    ratio: Estimate | None  # None where the baseline scores 0


class Adventure(BaseModel):
    adventure: float
    ndcg: Estimate
    character: Character
    # The mean cosine of the way to a listed artist with the heading, where there is one.
    alignment: float | None


class Ablation(BaseModel):
    without: str
    change: dict[str, Estimate]  # by measure, against the full ranker


class Household(BaseModel):
    listeners: int
    imported: Estimate  # on a model that was learned without them
    full: Estimate


class DiscoveryReport(BaseModel):
    tuned: bool  # False where the data begin too late for an earlier cut
    ranker: Literal["learned", "fixed_blend"]
    weeks_of_truth: float
    methods: list[Method]
    leads: dict[str, Lead]
    adventure: list[Adventure]
    ablation: list[Ablation] = []
    household: Household | None = None
