"""The methods that Segue must beat. Each scores (requests, artists), or artists alike for all."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from threadpoolctl import threadpool_limits

from segue.arrays import Floats, starts_run
from segue.evaluation.discovery.inputs import Inputs, Weighting
from segue.evaluation.discovery.task import Measure
from segue.history.calendar import WEEK

_EVER = 10_000  # weeks


def popularity(inputs: Inputs, measure: Measure, window: float) -> Floats:
    ledger = inputs.ledger
    return ledger.by_artist(np.bincount(ledger.pair, ledger.age < window) > 0)


def trending(inputs: Inputs, measure: Measure, window: float) -> Floats:
    return inputs.ledger.by_artist(inputs.ledger.known_for < window)


def live_trending(inputs: Inputs, measure: Measure, window: float) -> Floats:
    times, artists = inputs.first_plays()
    ends, size = inputs.task.requests[measure].time, len(inputs.task.artists)
    spans = np.searchsorted(times, [ends - window * WEEK, ends]).T
    return np.array([np.bincount(artists[slice(*s)], minlength=size) for s in spans], np.float32)


def last_four(
    inputs: Inputs, measure: Measure, reach: int, fading: float, damping: float
) -> Floats:
    follows, artists = inputs.follows(reach), inputs.task.plays.artist
    histories = inputs.histories(measure)
    last = np.zeros((len(histories), follows.shape[0]), np.float32)
    for row, rows in zip(last, histories, strict=True):
        turns = artists[rows][starts_run(artists[rows])][::-1][:4]
        np.add.at(row, turns, fading ** np.arange(len(turns)))
    chances = (csr_array(last / (follows.sum(axis=1) + 1)) @ follows).toarray()
    audience = inputs.task.audience
    return np.asarray(chances / audience**damping + 1e-9 * audience)


def item_knn(
    inputs: Inputs,
    measure: Measure,
    half_life: float,
    weighting: Weighting,
    profile: float,
    shrink: float,
    neighbours: int,
    asymmetry: float,
) -> Floats:
    plays = inputs.matrix(half_life, weighting)
    squares = (plays**2).sum(axis=0) + shrink + 1e-9
    out, back = plays / squares ** (1 - asymmetry), plays / squares**asymmetry
    return _walk(inputs.profiles(measure, profile, weighting), out, back, neighbours)


def rp3beta(
    inputs: Inputs,
    measure: Measure,
    half_life: float,
    weighting: Weighting,
    profile: float,
    alpha: float,
    beta: float,
    neighbours: int,
) -> Floats:
    plays = inputs.matrix(half_life, weighting)
    by_artist, by_listener = plays.sum(axis=0) + 1e-9, plays.sum(axis=1) + 1e-9
    out, back = csr_array(plays / by_artist), csr_array(plays / by_listener[:, None])
    out, back = out**alpha, back**alpha / (inputs.task.audience**beta).astype(np.float32)
    return _walk(inputs.profiles(measure, profile, weighting), out, back, neighbours)


def ease(
    inputs: Inputs,
    measure: Measure,
    half_life: float,
    weighting: Weighting,
    profile: float,
    ridge: float,
) -> Floats:
    strengths, axes = inputs.spectrum(half_life, weighting)
    factors = axes * strengths / np.sqrt(strengths**2 + ridge)
    # Steck's closed form, by the Woodbury identity. The divisor is what his zero diagonal adds.
    scores = inputs.profiles(measure, profile, weighting) @ factors @ factors.T
    return np.asarray(scores / (1 - (factors**2).sum(axis=1)))


def ease_and_trending(
    inputs: Inputs, measure: Measure, share: float, window: float, **settings: Any
) -> Floats:
    personal = ease(inputs, measure, **settings)
    chart = live_trending(inputs, measure, window)
    scaled = [each / each.std(axis=1, keepdims=True).clip(min=1e-9) for each in (personal, chart)]
    return np.asarray((1 - share) * scaled[0] + share * scaled[1])


def als(inputs: Inputs, measure: Measure, fold_in: bool, window: float, **settings: Any) -> Floats:
    model, requests = inputs.als(window, **settings), inputs.task.requests[measure]
    listeners = np.searchsorted(inputs.task.past.listeners, requests.listener)
    tastes = model.user_factors[listeners]
    if fold_in:
        plays = csr_matrix(inputs.counts(measure, np.inf, window).log1p())
        with threadpool_limits(1, "blas"):
            tastes = model.recalculate_user(np.arange(len(listeners)), plays)
    return np.asarray(tastes @ model.item_factors.T)


def _walk(profiles: csr_array, out: csr_array, back: csr_array, neighbours: int) -> Floats:
    """Through the similarities `out`ᵀ `back`, of which each artist keeps the strongest."""
    similarity = csr_array(out.T) @ back.toarray()
    np.fill_diagonal(similarity, 0)
    place = max(len(similarity) - neighbours, 0)
    similarity *= similarity >= np.partition(similarity, place, axis=1)[:, [place]]
    return np.asarray(profiles @ similarity)


class Baseline(NamedTuple):
    score: Callable[..., Floats]
    # The values to try for each setting. Tuning starts from the first.
    grid: dict[str, Sequence[Any]]
    next_only: bool = False


_MEMORY: dict[str, Sequence[Any]] = {
    "profile": (13, 0.5, 2, 6, 26, _EVER),
    "half_life": (13, 6, 26, 52, _EVER),
    "weighting": ("log", "root of log"),
}
_EASE = _MEMORY | {"ridge": (1000, 100, 300, 600, 2000, 4000)}
_WINDOWS = (13, 1, 4, 26, 52)
_NEIGHBOURS = (200, 50, 1000)

BASELINES = {
    "Popularity": Baseline(popularity, {"window": (_EVER, *_WINDOWS)}),
    "Trending": Baseline(trending, {"window": _WINDOWS}),
    "Live trending": Baseline(live_trending, {"window": _WINDOWS}, next_only=True),
    "Last four artists": Baseline(
        last_four,
        {"reach": (3, 1, 8), "fading": (0.7, 0.4, 1), "damping": (0, 0.25, 0.5)},
        next_only=True,
    ),
    "ItemKNN": Baseline(
        item_knn,
        {"shrink": (30, 0, 150), "neighbours": _NEIGHBOURS, "asymmetry": (0.5, 0.3, 0.7)} | _MEMORY,
    ),
    "RP3beta": Baseline(
        rp3beta,
        {"alpha": (1, 0.6, 1.4), "beta": (0.2, 0, 0.4, 0.6), "neighbours": _NEIGHBOURS} | _MEMORY,
    ),
    "EASE": Baseline(ease, _EASE),
    "EASE + trending": Baseline(
        ease_and_trending, {"share": (0.15, 0.05, 0.3, 0.5), "window": _WINDOWS} | _EASE
    ),
    "ALS": Baseline(
        als,
        {
            "fold_in": (False, True),
            "window": (26, 13, 52, _EVER),
            "factors": (64, 32, 128),
            "regularization": (30, 10, 60, 120),
            "alpha": (2, 1, 4, 8),
        },
    ),
}
