"""The field of transitions on a grid (the thesis's Figure 2.5), too coarse to show any one."""

import numpy as np

from segue.arrays import Floats
from segue.contracts.portrait import Current
from segue.report.plane import Plane, point
from segue.taste.field import Field

GRID = 15, 10
# A current is shared by so many other listeners at least. It has no length and no count.
MIN_LISTENERS = 5
_DEGREES, _FLATNESS, _COHERENCE = 10, 0.25, 0.05


def currents_of(field: Field, plane: Plane, reach: Floats, but: int | None) -> list[Current]:
    """The listener `but` is left out."""
    cells = (np.indices(GRID).reshape(2, -1).T + 0.5) / GRID
    grid = (2 * cells - 1) * reach
    regions = field.fitted_regions(plane.lift(grid), but)
    shown = (regions.transitions >= MIN_LISTENERS) & regions.vector.any(axis=1)
    regions = regions[shown]
    x, y = (regions.vector @ plane.axes).T
    angles = coarse(np.degrees(np.arctan2(y, x)), _DEGREES)
    flatnesses = coarse(np.hypot(x, y) / np.linalg.norm(regions.vector, axis=1), _FLATNESS)
    columns = grid[shown], angles, flatnesses, coarse(regions.coherence, _COHERENCE)
    return [
        Current(point=point(flat), angle=int(angle), flatness=flatness, coherence=coherence)
        for flat, angle, flatness, coherence in zip(*columns, strict=True)
    ]


def coarse(values: Floats, step: float) -> Floats:
    return np.asarray(((values / step).round() * step).round(2))
