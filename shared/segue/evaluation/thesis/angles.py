"""Tables 3.4 to 3.9: the angle between a control vector and its region vector."""

from collections.abc import Sequence
from itertools import product
from typing import get_args

import numpy as np

from segue.arrays import Floats
from segue.contracts.requests import RegionVariant
from segue.evaluation.intervals import estimate
from segue.evaluation.thesis import published
from segue.evaluation.thesis.controls import Control
from segue.evaluation.thesis.report import AngleRow, Angles, Cheap, Headline
from segue.taste.field import MIN_COHERENCE, NEIGHBOURS


def angle(a: Floats, b: Floats) -> Floats:
    """Over the last axis. A vector of no length is at a right angle to all, as a guess would be."""
    lengths = np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1)
    return np.asarray(np.arccos(((a * b).sum(axis=-1) / np.maximum(lengths, 1e-12)).clip(-1, 1)))


def angles_to(controls: Sequence[Control], vectors: Sequence[Floats]) -> Floats:
    return angle(np.array([control.vector for control in controls]), np.array(vectors))


def beside_cheap(controls: Sequence[Control], angles: Floats) -> Angles:
    cheap = {
        name: angles_to(controls, [c.cheap[name] for c in controls]) for name in get_args(Cheap)
    }
    return Angles(
        region=estimate(angles),
        cheap={name: estimate(values) for name, values in cheap.items()},
        lead=estimate(cheap["both"] - angles),
    )


def measure_angles(controls: Sequence[Control]) -> list[AngleRow]:
    settings = product(get_args(RegionVariant), published.COHERENCES, published.NEIGHBOURS)
    return [angle_row(controls, variant, count, least) for variant, least, count in settings]


def headline(controls: Sequence[Control], variant: RegionVariant) -> Headline:
    row = angle_row(controls, variant, NEIGHBOURS, MIN_COHERENCE)
    if row.angles is None:
        return Headline(served=row, reaches_thesis=False, beats_cheap=False)
    mean = row.angles.region.mean
    return Headline(
        served=row,
        reaches_thesis=mean <= published.BEST_ANGLE and row.share >= published.BEST_SHARE,
        beats_cheap=all(mean < cheap.mean for cheap in row.angles.cheap.values()),
    )


def angle_row(
    controls: Sequence[Control], variant: RegionVariant, neighbours: int, min_coherence: float
) -> AngleRow:
    tested, vectors, individual = [], [], []
    for control in controls:
        region = control.region(variant, neighbours)
        if region and region.coherence >= min_coherence:
            nearby = control.field.nearby(control.start, control.listener, neighbours)
            tested.append(control)
            vectors.append(region.vector)
            individual.append(angle(control.vector, nearby.vector).mean())
    return AngleRow(
        variant=variant,
        neighbours=neighbours,
        min_coherence=min_coherence,
        cases=len(tested),
        share=len(tested) / max(len(controls), 1),
        individual=estimate(np.array(individual)) if tested else None,
        angles=beside_cheap(tested, angles_to(tested, vectors)) if tested else None,
        published=published.ANGLES.get((variant, neighbours, min_coherence)),
    )
