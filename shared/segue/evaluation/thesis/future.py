"""Section 4.1: more than two phases, and end points out of holes, against the plain method."""

from collections.abc import Sequence

import numpy as np

from segue.arrays import Floats
from segue.contracts.requests import RegionVariant
from segue.evaluation.intervals import estimate
from segue.evaluation.thesis.angles import angles_to, beside_cheap
from segue.evaluation.thesis.controls import Control
from segue.evaluation.thesis.report import Trial
from segue.taste.atlas import Atlas
from segue.taste.experts import SONGS_NEAR_END
from segue.taste.field import NEIGHBOURS
from segue.taste.map import MusicMap
from segue.taste.neighbours import NeighbourGraph


def measure_future_work(
    controls: Sequence[Control], music_map: MusicMap, variant: RegionVariant
) -> list[Trial]:
    """The plain method first. Empty where no control has a region in both fields."""
    tested, plain, phased = [], [], []
    for control in controls:
        of_two = control.region(variant, NEIGHBOURS)
        of_many = control.phase_field.region(control.start, variant, control.listener)
        if of_two and of_many:
            tested.append(control)
            plain.append(control.start + of_two.vector)
            phased.append(control.start + of_many.vector)
    if not tested:
        return []

    atlas = Atlas(music_map, NeighbourGraph.build(music_map.coordinates))
    ends: dict[str, Sequence[Floats]] = {
        "plain": plain,
        "many phases": phased,
        "out of holes": [atlas.out_of_holes(end) for end in plain],
    }
    scores = {name: _score(tested, points, atlas) for name, points in ends.items()}
    plain_angles, plain_played = scores["plain"]
    return [
        Trial(
            name=name,
            cases=len(tested),
            angles=beside_cheap(tested, angles),
            played=estimate(played),
            angle_change=estimate(angles - plain_angles),
            played_change=estimate(played - plain_played),
        )
        for name, (angles, played) in scores.items()
    ]


def _score(controls: list[Control], ends: Sequence[Floats], atlas: Atlas) -> tuple[Floats, Floats]:
    """The angles, and the per cent played of the songs that Algorithm 3 would start from.

    A true end is a mean of songs and so often lies in a hole: the angle alone would be unfair.
    """
    cases = list(zip(controls, ends, strict=True))
    played = [np.isin(atlas.tracks.nearest(end, SONGS_NEAR_END), c.later_songs) for c, end in cases]
    return angles_to(controls, [end - c.start for c, end in cases]), 100 * np.mean(played, axis=1)
