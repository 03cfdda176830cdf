"""Smart playlists: the songs that match some rules, up to a limit, in a coherent order."""

import operator
from collections.abc import Sequence

import numpy as np

from segue.arrays import Bools, Floats, Ints, rank_in_run
from segue.catalogue.imported import tag_key
from segue.contracts.playlists import LastPlayedRule, MakePlaylist, Rule, TagRule
from segue.history.calendar import DAY
from segue.playlists.audience import Audience
from segue.playlists.draft import Draft, End
from segue.playlists.stage import Stage
from segue.playlists.tallies import best
from segue.playlists.variety import SPACING

_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
# For each place in the list, so many of the best matches are candidates.
_CHOICE = 10
_URGENT = 1000.0


def smart(draft: Draft, request: MakePlaylist) -> int:
    """From a draft that is empty, or holds a seed. Returns the number of matching songs."""
    audience, lead = draft.audience, draft.stage.artists
    songs = np.flatnonzero(matching(audience, request.rules, request.match == "all"))
    songs = songs[draft.free(songs)]
    pool, wanted = _select(audience, songs, request), request.count - len(draft)
    if request.select != "best":
        pool = pool[:wanted]
    if wanted and len(pool) and not draft.songs:
        # An artist with many songs has to begin early.
        crowd = np.bincount(lead[pool])[lead[pool]] if len(pool) <= wanted else np.zeros(1)
        draft.add(int(pool[crowd.argmax()]), 0, "Matches the rules")
    while len(draft) < request.count and len(pool := pool[draft.free(pool)]):
        scores = np.array([draft.scores(pool, end) for end in End])
        urgency = np.zeros(1)
        if len(pool) <= request.count - len(draft):
            # All must go in, so an artist's songs cannot be left until there is no room for gaps.
            crowd = np.bincount(lead[pool])[lead[pool]]
            urgency = _URGENT * crowd * ((crowd > 1) & (crowd * SPACING >= len(pool) - SPACING))
        side, top = divmod(int((scores + urgency).argmax()), len(pool))
        song, end = int(pool[top]), list(End)[side]
        draft.add(song, float(scores[side, top]), f"Matches the rules. {draft.why(song, end)}", end)
    return len(songs)


def matching(audience: Audience, rules: Sequence[Rule], every: bool) -> Bools:
    """For each song. A group's plays and skips are counted together."""
    results = np.array([_holds(audience, rule) for rule in rules])
    return np.asarray(results.all(axis=0) if every else results.any(axis=0))


def _holds(audience: Audience, rule: Rule) -> Bools:
    if isinstance(rule, TagRule):
        return _tagged(audience.stage, rule)[audience.stage.artists]
    if isinstance(rule, LastPlayedRule):
        return np.asarray((_age(audience) <= rule.value * DAY) == (rule.op == "within_days"))
    counts = _counts(audience, skips=rule.field == "skip_count")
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


def _counts(audience: Audience, skips: bool = False) -> Ints:
    """A song's versions count together."""
    work = audience.stage.work
    songs = np.concatenate([each.skipped if skips else each.played for each in audience.members])
    return np.bincount(work[songs[songs >= 0]], minlength=len(work))[work]


def _age(audience: Audience) -> Floats:
    """For each song, the seconds from its last play to the listener's last."""
    work = audience.stage.work
    age = np.full(len(work), np.inf)
    for each in audience.members:
        times, known = each.listener.plays.time.astype(float), each.played >= 0
        np.minimum.at(age, work[each.played[known]], times.max(initial=0) - times[known])
    return age[work]


def _select(audience: Audience, songs: Ints, request: MakePlaylist) -> Ints:
    """The candidates, best first, and each song in one version."""
    stage, size = audience.stage, _CHOICE * request.count
    if request.select == "best":
        # Liking costs more than its own two parts, so those choose whom it is asked about.
        rough = np.log(stage.base.popularity[songs]) / 10
        for each in audience.members:
            rough = rough + each.songs[songs] + each.artists[stage.artists[songs]]
        places = best(rough, 10 * size)
        if len(np.unique(stage.artists[songs[places]])) >= request.count:
            songs = songs[places]
        songs = songs[np.argsort(-audience.appeal(songs), kind="stable")]
        # Artists take turns, so that there are enough of them to keep apart.
        order = np.argsort(stage.artists[songs], kind="stable")
        songs = songs[order[np.lexsort((order, rank_in_run(stage.artists[songs[order]])))]]
    else:
        values = _counts(audience) if request.select.endswith("played") else -_age(audience)
        sign = 1 if request.select in ("most_played", "latest") else -1
        songs = songs[np.lexsort((-stage.base.popularity[songs], -sign * values[songs]))]
    return songs[np.sort(np.unique(stage.work[songs], return_index=True)[1])][:size]
