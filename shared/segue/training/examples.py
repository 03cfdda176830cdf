"""What the ranker learns from: the candidates of rehearsed requests, and which were taken up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from segue.arrays import Bools, Floats
from segue.discovery.candidates import Outlook
from segue.discovery.signals import Source
from segue.history.calendar import WEEK
from segue.training.rehearsal import Case, Rehearsal

# The gain of an artist who was played, but not taken up.
_TRIED = 0.3
# Requests are also rehearsed just before some of the discoveries of the first weeks.
_LIVE_WEEKS, _LIVE_A_LISTENER = 6, 4
# Of the candidates that gain nothing, a sample is enough.
_MISSES, _LIVE_MISSES = 100, 50


@dataclass(frozen=True, eq=False)
class Example:
    listener: int
    features: dict[str, set[Source]]  # the columns of `rows`
    rows: Floats
    gains: Floats
    weight: float


def examples_of(rehearsal: Rehearsal, weight: float) -> Iterator[Example]:
    rng = np.random.default_rng(0)
    for case in rehearsal.cases:
        for outlook, allowed, gains, share, misses in _requests(rehearsal, case, rng):
            artists = outlook.nominate(Source, allowed)
            if (gains[artists] == 1).any():
                hits = gains[artists] > 0
                kept = np.append(artists[hits], rng.permutation(artists[~hits])[:misses])
                rows = outlook.rows(kept, list(outlook.features))
                # Those who try everything must not outvote the rest.
                own = weight * share / gains[kept].sum() ** 0.7
                yield Example(case.listener, outlook.features, rows, gains[kept], own)


def _requests(
    rehearsal: Rehearsal, case: Case, rng: np.random.Generator
) -> Iterator[tuple[Outlook, Bools, Floats, float, int]]:
    """What is allowed and what it gains, for each artist of the outlook."""
    size = len(rehearsal.map.artist_keys)
    if asked := rehearsal.ask(case, rehearsal.cut):
        outlook, new = asked
        gains = np.bincount(case.artists, np.where(case.taken_up, 1, _TRIED), size).astype(float)
        new, gains = new[outlook.artists], gains[outlook.artists]
        yield outlook, new, gains, 1, _MISSES
        # Filters and adventure reach past the usual candidates, so the far ones are learned too.
        distance = outlook.signals["distance"]
        yield outlook, new & (distance > np.median(distance)), gains, 1, _MISSES

    soon = np.flatnonzero(case.taken_up & (case.times < rehearsal.cut + _LIVE_WEEKS * WEEK))
    soon = rng.permutation(soon)[:_LIVE_A_LISTENER]
    for each in soon.tolist():
        if asked := rehearsal.ask(case, int(case.times[each])):
            outlook, new = asked
            gains = (outlook.artists == case.artists[each]).astype(float)
            yield outlook, new[outlook.artists], gains, len(soon) ** -0.5, _LIVE_MISSES
