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
    grid, currents = (2 * cells - 1) * reach, []
    for flat, region in zip(grid, field.fitted_regions(plane.lift(grid), but), strict=True):
        if not region or region.transitions < MIN_LISTENERS or not region.vector.any():
            continue
        x, y = region.vector @ plane.axes
        current = Current(
            point=point(flat),
            angle=int(coarse(np.degrees(np.arctan2(y, x)), _DEGREES)),
            flatness=coarse(np.hypot(x, y) / np.linalg.norm(region.vector), _FLATNESS),
            coherence=coarse(region.coherence, _COHERENCE),
        )
        currents.append(current)
    return currents


def coarse(value: float, step: float) -> float:
    return round(round(float(value) / step) * step, 2)
