"""Equations 3.1 and 3.2, Tables 3.10 to 3.12: a listener's later songs in balls and cones."""

import math
from collections.abc import Sequence
from typing import get_args

import numpy as np

from segue.arrays import Bools, Floats
from segue.contracts.requests import RegionVariant
from segue.evaluation.intervals import estimate
from segue.evaluation.thesis import published
from segue.evaluation.thesis.controls import Control
from segue.evaluation.thesis.report import Area, AreaRow, Axis
from segue.taste.field import NEIGHBOURS

CONE_ANGLE = math.pi / 3


def in_balls(offsets: Floats, axes: Floats) -> Bools:
    """(axes, songs): the balls lie around the axes' ends and touch their start.

    `offsets` lead from that start to the songs.
    """
    return np.asarray((offsets**2).sum(axis=1) < 2 * axes @ offsets.T)


def in_cones(offsets: Floats, axes: Floats, bounded: bool) -> Bools:
    """(axes, songs): within `CONE_ANGLE` of the axis and, if `bounded`, twice its length."""
    distances, lengths = np.linalg.norm(offsets, axis=1), np.linalg.norm(axes, axis=1)[:, None]
    ahead = axes @ offsets.T > math.cos(CONE_ANGLE) * lengths * distances
    return np.asarray(ahead & (distances <= 2 * lengths) if bounded else ahead)


def measure_areas(
    controls: Sequence[Control], songs: Floats, served: RegionVariant
) -> list[AreaRow]:
    """The thesis's two settings and the one that serves, where they have a case."""
    settings = [*published.CONES, (served, NEIGHBOURS)]
    rows = (_area_row(controls, songs, *s, bounded) for bounded in (True, False) for s in settings)
    return [row for row in rows if row]


def _area_row(
    controls: Sequence[Control],
    songs: Floats,
    variant: RegionVariant,
    neighbours: int,
    bounded: bool,
) -> AreaRow | None:
    rng = np.random.default_rng(0)
    counts = [
        _count_songs(control, songs, _axes(control, region.vector, rng), bounded)
        for control in controls
        if (region := control.region(variant, neighbours))
    ]
    if not counts:
        return None
    later, in_ball, in_cone, everything = np.array(counts).transpose(1, 2, 0)
    # An empty cone scores zero, as in the thesis's tables.
    scores = dict(zip(get_args(Axis), 100 * in_cone / everything.clip(min=1), strict=True))
    examples = published.EXAMPLE_SCORES.get((variant, neighbours), {}) if bounded else {}
    areas = {
        axis: Area(
            ball_share=estimate(100 * in_ball[row] / later[row]),
            cone_share=estimate(100 * in_cone[row] / later[row]),
            own_songs=in_cone[row].mean(),
            all_songs=everything[row].mean(),
            score=estimate(scores[axis]),
            published_score=examples.get(axis),
        )
        for row, axis in enumerate(scores)
    }
    defined = scores["centre"] > 0
    ratios = scores["region"][defined] / scores["centre"][defined]
    theirs = published.CONES.get((variant, neighbours)) if bounded else None
    control_score, ratio = theirs or (None, None)
    return AreaRow(
        variant=variant,
        neighbours=neighbours,
        bounded=bounded,
        cases=len(counts),
        areas=areas,
        ratio=estimate(ratios) if len(ratios) else None,
        ratio_cases=len(ratios),
        published_control_score=control_score,
        published_ratio=ratio,
    )


def _axes(control: Control, region: Floats, rng: np.random.Generator) -> Floats:
    """One for each `Axis`. The random and the cheap ones get the region vector's length."""
    rivals: dict[Axis, Floats] = {"random": rng.normal(size=len(region))}
    rivals.update(control.cheap.items())
    length = np.linalg.norm(region)
    axes = {name: v * length / max(np.linalg.norm(v), 1e-12) for name, v in rivals.items()}
    axes |= {"control": control.vector, "region": region}
    return np.array([axes[name] for name in get_args(Axis)], np.float32)


def _count_songs(control: Control, songs: Floats, axes: Floats, bounded: bool) -> Floats:
    """For each axis: the listener's later songs, those in the ball and the cone, and all in it."""
    offsets, own = songs - control.start, control.later_songs
    balls, cones = in_balls(offsets[own], axes), in_cones(offsets, axes, bounded)
    later = np.full(len(axes), len(own))
    return np.array([later, balls.sum(axis=1), cones[:, own].sum(axis=1), cones.sum(axis=1)], float)
