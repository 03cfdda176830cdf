"""The control vectors (section 3.2), each with what is known without its listener."""

from dataclasses import dataclass

import numpy as np

from segue.arrays import Floats, Ints
from segue.contracts.requests import RegionVariant
from segue.evaluation.thesis.cheap import cheap_vectors
from segue.evaluation.thesis.report import Cheap
from segue.history.plays import Charts
from segue.taste.field import Field, Region
from segue.taste.map import MusicMap
from segue.taste.refinement import longest, refine
from segue.taste.transitions import Transitions

MAX_CONTROLS = 1000
# Refining once for each control is quadratic. Past about 1,000 transitions the controls are
# therefore left out in groups, which keeps the transitions of all refinements to this many.
_REFINED_IN_ALL = 300_000


@dataclass(frozen=True)
class Control:
    listener: int
    start: Floats
    vector: Floats
    later_songs: Ints  # the map's tracks that the listener played in the second phase
    field: Field
    phase_field: Field  # of the transitions between any number of phases
    cheap: dict[Cheap, Floats]

    def region(self, variant: RegionVariant, neighbours: int) -> Region | None:
        return self.field.region(self.start, variant, self.listener, neighbours)


def choose_controls(
    found: Transitions, between_phases: Transitions, charts: Charts, music_map: MusicMap
) -> list[Control]:
    """The longest transitions before refinement, or a sample of them where they are many."""
    long = longest(found)
    chosen = np.sort(np.random.default_rng(0).permutation(len(long))[:MAX_CONTROLS])
    groups = min(len(chosen), 1 + _REFINED_IN_ALL // max(len(found), len(between_phases), 1))
    controls = []
    for first in range(groups):
        group = long[chosen[first::groups]]
        others, phased = (t[~np.isin(t.listener, group.listener)] for t in (found, between_phases))
        field, phase_field = Field.of(refine(others)), Field.of(refine(phased))
        long_others = longest(others)
        for listener, start, vector, ended in zip(
            group.listener.tolist(), group.start, group.vector, group.ended.tolist(), strict=True
        ):
            songs = _songs_since(ended, listener, charts, music_map)
            cheap = cheap_vectors(start, long_others)
            controls.append(Control(listener, start, vector, songs, field, phase_field, cheap))
    return controls


def _songs_since(week: int, listener: int, charts: Charts, music_map: MusicMap) -> Ints:
    listeners = charts.listener
    own = charts[listeners.searchsorted(listener) : listeners.searchsorted(listener, "right")]
    tracks = music_map.tracks(np.unique(own.track[own.week >= week]))
    return tracks[tracks >= 0]
