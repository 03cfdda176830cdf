"""A path between two songs (Lamere), in even steps."""

import numpy as np

from segue.arrays import Floats, Ints
from segue.playlists.draft import Draft
from segue.playlists.spaces import NEARBY, Space

# What a song loses for lying a step's length from its waypoint, and for a step that is too long
# or too short by as much.
_OFF_COURSE = 20.0
_UNEVEN = 80.0
_SAMPLE = 200


def path(draft: Draft, space: Space, last: int, count: int) -> None:
    """From a draft that holds the first song."""
    draft.end_with(last, count)
    ends = space.points(np.array([draft.songs[0], last]))
    stops = waypoints(ends[0], ends[1], _centre(space), count)
    nearby = [space.nearest(stop, NEARBY) for stop in stops[1:-1]]
    # No song lies right on a waypoint, which makes the steps longer than those between them.
    misses = [space.distances(*each)[:5].mean() for each in zip(nearby, stops[1:], strict=False)]
    miss = float(np.median(misses or [0]))
    step = max(float(np.hypot(np.linalg.norm(stops[1] - stops[0]), miss)), 1e-3)

    def bonus(songs: Ints) -> Floats:
        cost = _OFF_COURSE * space.distances(songs, stops[len(draft)])
        neighbours = [draft.songs[-1], last] if len(draft) == count - 2 else draft.songs[-1:]
        for point in space.points(np.array(neighbours)):
            cost += _UNEVEN * np.abs(space.distances(songs, point) - step)
        return -cost / step

    def reason(_: int) -> str:
        return f"{len(draft) / (count - 1):.0%} of the way to {draft.stage.repertoire.name(last)}"

    for stop, songs in zip(stops[1:], nearby, strict=False):
        if not space.extend(draft, stop, songs, bonus, reason):
            break
    draft.close("Where the path ends")


def waypoints(start: Floats, end: Floats, centre: Floats, count: int) -> Floats:
    """Evenly spaced on the arc around `centre`, both ends included.

    Songs lie on a sphere, so a straight line would cross its empty inside and then jump.
    """
    shares = np.linspace(0, 1, count)[:, None]
    a, b = start - centre, end - centre
    cosine = a @ b / max(float(np.linalg.norm(a) * np.linalg.norm(b)), 1e-12)
    angle = np.arccos(np.clip(cosine, -1, 1))
    if np.sin(angle) < 1e-3:
        return np.asarray(start + shares * (end - start))
    arc = np.sin((1 - shares) * angle) * a + np.sin(shares * angle) * b
    return np.asarray(centre + arc / np.sin(angle))


def _centre(space: Space) -> Floats:
    """Of the sphere that fits the songs best: |x|^2 = 2 x.c + k."""
    if space.atlas is None:
        return np.zeros(space.fine.shape[1])
    points = space.atlas.map.coordinates
    points = points[:: len(points) // _SAMPLE + 1].astype(float)
    terms = np.column_stack([2 * points, np.ones(len(points))])
    return np.asarray(np.linalg.lstsq(terms, (points**2).sum(axis=1))[0][:-1])
