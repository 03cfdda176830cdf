"""What each kind of evidence says of every artist, for one listener."""

from enum import StrEnum
from typing import TypeAlias

import numpy as np

from segue.arrays import Floats
from segue.discovery.evidence import Evidence
from segue.discovery.factors import unit
from segue.discovery.interests import FORTNIGHT, LIFETIME, NEWLY, RUN, SEASONAL, TODAY, Interests


class Source(StrEnum):
    COLLABORATIVE = "collaborative"
    SEQUENCES = "sequences"
    LIVE = "live"  # the last few plays
    HISTORY = "history"  # what once-similar listeners adopted next
    TRENDS = "trends"
    TRANSITIONS = "transitions"


# Each signal has a value for every artist.
Signals: TypeAlias = dict[Source, dict[str, Floats]]


def gather_signals(
    evidence: Evidence, interests: Interests, point: Floats, heading: Floats
) -> Signals:
    """`heading` is the region vector at `point`, or zero where there is no coherent one."""
    factors, sequences = evidence.factors, evidence.sequences
    artists, weights = interests.artists, interests.weights
    shares = weights / np.abs(weights).sum(axis=1, keepdims=True).clip(min=1e-9)

    ease = _standard(weights @ factors.season[artists] @ factors.season.T)
    lifetime = _standard(factors.lifetime @ (weights[LIFETIME] @ factors.lifetime[artists]))
    weekly = unit(shares @ factors.weekly[artists]) @ factors.weekly.T
    placed = unit(shares @ sequences.place[artists]) @ sequences.place.T

    degree, links = sequences.degree, sequences.beside[artists]
    beside = _standard(shares / np.sqrt(degree[artists]) @ links / np.sqrt(degree))
    neighbours_known = np.log((weights.clip(0, 1) @ links) / degree + 0.01)
    leads = sequences.onward[artists]
    onward = _standard(shares / (leads.sum(axis=1) + 10) @ leads)
    followers = sequences.after_track[interests.last_tracks]
    recency = 0.5 ** np.arange(followers.shape[0])
    after_track = np.log1p(100 * (recency / (followers.sum(axis=1) + 2) @ followers))

    lift, lift_today = evidence.adoption.lift(artists, weights[[SEASONAL, TODAY]])

    offsets = evidence.positions - point.astype(np.float32)
    distance = np.sqrt(np.einsum("ad,ad->a", offsets, offsets)).clip(min=1e-3)
    ahead = offsets @ heading.astype(np.float32)
    from_end = np.sqrt((distance**2 - 2 * ahead + float(heading @ heading)).clip(min=0))
    return {
        Source.COLLABORATIVE: {
            "ease_season": ease[SEASONAL],
            "ease_lifetime": lifetime,
            "ease_fortnight": ease[FORTNIGHT],
            "ease_newly": ease[NEWLY],
            "weekly_season": weekly[SEASONAL],
            "weekly_newly": weekly[NEWLY],
            "distance": distance / distance.mean(),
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
            "onward_run": onward[RUN],
            "after_track": after_track,
        },
        Source.HISTORY: {
            "adoption": lift,
            "adoption_today": lift_today,
            "onward_season": onward[SEASONAL],
            "onward_newly": onward[NEWLY],
        },
        Source.TRENDS: dict(evidence.traits),
        Source.TRANSITIONS: {
            "from_end": from_end / distance.mean(),
            "along_heading": ahead / distance / max(float(np.linalg.norm(heading)), 1e-9),
        },
    }


def _standard(scores: Floats) -> Floats:
    """On one scale for all listeners, however much they play, and with the peaks tamed."""
    centred = scores - np.median(scores[..., ::7], axis=-1, keepdims=True)
    spread = np.abs(centred).mean(axis=-1, keepdims=True)
    return np.asarray(np.arcsinh(centred / spread.clip(min=1e-12)))
