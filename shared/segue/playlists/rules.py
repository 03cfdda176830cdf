"""Which songs match the rules of a smart playlist."""

import operator
from collections.abc import Sequence

import numpy as np

from segue.arrays import Bools, Floats, Ints
from segue.catalogue.imported import tag_key
from segue.contracts.playlists import LastPlayedRule, Rule, TagRule
from segue.history.calendar import DAY
from segue.playlists.audience import Audience
from segue.playlists.stage import Stage

_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def matching(audience: Audience, rules: Sequence[Rule], every: bool) -> Bools:
    """For each song. A group's plays and skips are counted together."""
    results = np.array([_holds(audience, rule) for rule in rules])
    return np.asarray(results.all(axis=0) if every else results.any(axis=0))


def play_counts(audience: Audience, skips: bool = False) -> Ints:
    """A song's versions count together."""
    work = audience.stage.work
    songs = np.concatenate([each.skipped if skips else each.played for each in audience.members])
    return np.bincount(work[songs[songs >= 0]], minlength=len(work))[work]


def ages(audience: Audience) -> Floats:
    """For each song, the seconds from its last play to the listener's last."""
    work = audience.stage.work
    age = np.full(len(work), np.inf)
    for each in audience.members:
        times, known = each.listener.plays.time.astype(float), each.played >= 0
        np.minimum.at(age, work[each.played[known]], times.max(initial=0) - times[known])
    return age[work]


def _holds(audience: Audience, rule: Rule) -> Bools:
    if isinstance(rule, TagRule):
        return _tagged(audience.stage, rule)[audience.stage.artists]
    if isinstance(rule, LastPlayedRule):
        return np.asarray((ages(audience) <= rule.value * DAY) == (rule.op == "within_days"))
    counts = play_counts(audience, skips=rule.field == "skip_count")
    return np.asarray(_COMPARISONS[rule.op](counts, rule.value))


def _tagged(stage: Stage, rule: TagRule) -> Bools:
    """For each artist. Raises BadRequest for a tag that nobody has."""
    tags = stage.tags
    if rule.op != "contains":
        return np.asarray(tags.having([rule.value]) == (rule.op == "is"))
    tags.require()
    part = tag_key(rule.value)
    numbers = [number for key, number in tags.numbers.items() if part in key]
    return np.asarray(np.diff(tags.vectors[:, numbers].indptr) > 0)
