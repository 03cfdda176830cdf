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
TRIED = 0.3
# Requests are also rehearsed just before some of the discoveries of the first weeks.
_LIVE_WEEKS, _LIVE_A_LISTENER = 6, 4
# Of the candidates that gain nothing, a sample is enough.
_MISSES, _LIVE_MISSES = 120, 50
# For one listener in so many, also with only the far half of the map to choose from.
_FAR_EVERY = 2


@dataclass(frozen=True, eq=False)
class Example:
    listener: int
    features: dict[str, Source | None]  # the columns of `rows`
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
                # Shuffled, so that the order of the rows cannot break ties in favour of the truth.
                kept = rng.permutation(kept)
                rows = outlook.rows(kept, list(outlook.features))
                # Those who try everything must not outvote the rest.
                own = weight * share / gains[kept].sum() ** 0.7
                yield Example(case.listener, outlook.features, rows, gains[kept], own)


def _requests(
    rehearsal: Rehearsal, case: Case, rng: np.random.Generator
) -> Iterator[tuple[Outlook, Bools, Floats, float, int]]:
    size = len(rehearsal.map.artist_keys)
    if asked := rehearsal.ask(case, rehearsal.cut):
        outlook, new = asked
        gains = np.bincount(case.artists, np.where(case.taken_up, 1, TRIED), size).astype(float)
        yield outlook, new, gains, 1, _MISSES
        if rng.integers(_FAR_EVERY) == 0:
            distance = outlook.signals["distance"]
            yield outlook, new & (distance > np.median(distance)), gains, 0.5, _MISSES

    soon = np.flatnonzero(case.taken_up & (case.times < rehearsal.cut + _LIVE_WEEKS * WEEK))
    soon = rng.permutation(soon)[:_LIVE_A_LISTENER]
    for each in soon.tolist():
        if asked := rehearsal.ask(case, int(case.times[each])):
            gains = (np.arange(size) == case.artists[each]).astype(float)
            yield *asked, gains, len(soon) ** -0.5, _LIVE_MISSES
