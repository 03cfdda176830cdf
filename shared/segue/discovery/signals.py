"""What each kind of evidence says of the artists in question, for one listener."""

from enum import StrEnum
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Bools, Floats, Ints, unit
from segue.discovery.evidence import Evidence
from segue.discovery.interests import (
    FORTNIGHT,
    LIFETIME,
    NEWLY,
    RANGES,
    RUN,
    SEASONAL,
    TODAY,
    Interests,
)
from segue.discovery.sequences import Sequences


class Source(StrEnum):
    COLLABORATIVE = "collaborative"
    SEQUENCES = "sequences"
    LIVE = "live"  # the last few plays
    HISTORY = "history"  # what once-similar listeners adopted next
    TRENDS = "trends"
    TRANSITIONS = "transitions"


# Each signal has a value for every artist of a pool.
Signals: TypeAlias = dict[Source, dict[str, Floats]]


def gather_signals(
    evidence: Evidence, interests: Interests, point: Floats, heading: Floats, allowed: Bools
) -> tuple[Ints, Signals]:
    """The artists who are weighed, and their signals.

    `heading` is the region vector at `point`, or zero where there is no coherent one.
    """
    factors, sequences = evidence.factors, evidence.sequences
    artists, weights = interests.artists, interests.weights
    shares = weights / np.maximum(np.abs(weights).sum(axis=1, keepdims=True), 1e-9)

    degree = sequences.degree
    known = weights[: SEASONAL + 1].clip(0, 1)
    linked = _along(sequences.beside[artists], np.vstack([shares / degree[artists] ** 0.5, known]))
    pool = evidence.pools.around(linked[:, SEASONAL] + linked[:, NEWLY] + linked[:, RUN], allowed)
    linked, degree = linked.take(pool.artists, axis=0).T, degree[pool.artists]
    beside = _standard(np.divide(linked[: len(RANGES)], np.sqrt(degree), order="C"))
    neighbours_known = np.log(np.divide(linked[len(RANGES) :], degree, order="C") + 0.01)

    leads = sequences.onward[artists]
    led = _along(leads, shares[[SEASONAL, NEWLY, RUN]] / (leads.sum(axis=1) + 10))
    onward_season, onward_newly, onward_run = _standard(led.take(pool.artists, axis=0).T.copy())
    after_track = np.log1p(100 * _followers(sequences, interests.last_tracks)[pool.artists])

    def taste(weights: Floats, vectors: Floats) -> Floats:
        return np.asarray(weights @ vectors.take(artists, axis=0))

    ease = _standard(pool.match("season", taste(weights, factors.season)))
    lifetime = _standard(pool.match("lifetime", taste(weights[LIFETIME], factors.lifetime)))
    weekly = pool.match("weekly", unit(taste(shares, factors.weekly)))
    placed = pool.match("place", unit(taste(shares, sequences.place)))
    tastes = evidence.adoption.taste(artists, weights[[SEASONAL, TODAY]])
    lift, lift_today = pool.match("adoption", tastes)

    offsets = pool.columns("positions") - point.astype(np.float32)[:, None]
    distance = np.maximum(np.sqrt(np.einsum("da,da->a", offsets, offsets)), 1e-3)
    ahead, usual = heading.astype(np.float32) @ offsets, distance.mean()
    from_end = np.sqrt(np.maximum(distance**2 - 2 * ahead + float(heading @ heading), 0))
    return pool.artists, {
        Source.COLLABORATIVE: {
            "ease_season": ease[SEASONAL],
            "ease_lifetime": lifetime,
            "ease_fortnight": ease[FORTNIGHT],
            "ease_newly": ease[NEWLY],
            "weekly_season": weekly[SEASONAL],
            "weekly_newly": weekly[NEWLY],
            "distance": distance / usual,
        },
        Source.SEQUENCES: {
            "beside_newly": beside[NEWLY],
            "beside_season": beside[SEASONAL],
            "beside_fortnight": beside[FORTNIGHT],
            "placed_season": placed[SEASONAL],
            "placed_newly": placed[NEWLY],
            "neighbours_played": neighbours_known[SEASONAL],
            "neighbours_known": neighbours_known[LIFETIME],
        },
        Source.LIVE: {
            "beside_run": beside[RUN],
            "beside_today": beside[TODAY],
            "ease_run": ease[RUN],
            "ease_today": ease[TODAY],
            "weekly_run": weekly[RUN],
            "placed_run": placed[RUN],
            "placed_today": placed[TODAY],
            "onward_run": onward_run,
            "after_track": after_track,
        },
        Source.HISTORY: {
            "adoption": lift,
            "adoption_today": lift_today,
            "onward_season": onward_season,
            "onward_newly": onward_newly,
        },
        Source.TRENDS: dict(zip(evidence.traits, pool.columns("traits"), strict=True)),
        Source.TRANSITIONS: {
            "from_end": from_end / usual,
            "along_heading": ahead / distance / max(float(np.linalg.norm(heading)), 1e-9),
        },
    }


def _along(links: csr_array, weights: Floats) -> Floats:
    """(all artists, rows of weights): what these weights of the links' sources lead to."""
    return np.asarray(links.T @ weights.T.astype(np.float32, order="C"))


def _followers(sequences: Sequences, tracks: Ints) -> Floats:
    """For every artist, how often they follow these tracks, of which the first counts most."""
    links = sequences.after_track
    total = np.zeros(links.shape[1], np.float32)
    for place, track in enumerate(tracks.tolist()):
        own = slice(links.indptr[track], links.indptr[track + 1])
        total[links.indices[own]] += 0.5**place / (links.data[own].sum() + 2) * links.data[own]
    return total


def _standard(scores: Floats) -> Floats:
    """On one scale for all listeners, however much they play, and with the peaks tamed."""
    sample = np.sort(scores[..., ::7])
    size = sample.shape[-1]
    scores -= (sample[..., size // 2, None] + sample[..., (size - 1) // 2, None]) / 2
    scores /= np.maximum(np.abs(scores).mean(axis=-1, keepdims=True), 1e-12)
    return np.asarray(np.arcsinh(scores, out=scores))
