"""The plane through the map on which a listener's movement shows best."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from segue.arrays import Floats
from segue.contracts.portrait import Point

ASPECT = 1.5
# So that a taste which hardly moves is not blown up, and has neighbours in sight.
_LEAST_REACH = 60.0
_MARGIN = 1.3


@dataclass(frozen=True)
class Plane:
    origin: Floats
    axes: Floats  # (dimensions, 2), orthonormal

    @classmethod
    def through(cls, trail: Floats, also: Floats) -> Self:
        """The trail's principal plane, turned to show the vectors `also`. Time runs rightward."""
        origin = trail.mean(axis=0)
        offsets = trail - origin
        _, vectors = np.linalg.eigh(offsets.T @ offsets / len(trail) + also.T @ also)
        axes = np.pad(vectors[:, ::-1], ((0, 0), (0, 1)))[:, :2]  # a map may have one dimension
        return cls(origin, axes * np.where((trail[-1] - trail[0]) @ axes < 0, -1, 1))

    def project(self, points: Floats) -> Floats:
        return np.asarray((points - self.origin) @ self.axes)

    def lift(self, flat: Floats) -> Floats:
        return np.asarray(self.origin + flat @ self.axes.T)

    def around(self, points: Floats) -> tuple[Self, Floats]:
        """The same plane with these points about its middle, and the reach that holds them."""
        flat = self.project(points)
        low, high = flat.min(axis=0), flat.max(axis=0)
        reach = max(_LEAST_REACH, _MARGIN * ((high - low) / 2 * (1, ASPECT)).max())
        return replace(self, origin=self.lift((low + high) / 2)), reach / np.array([1, ASPECT])


def point(flat: Floats) -> Point:
    return round(float(flat[0]), 1), round(float(flat[1]), 1)
