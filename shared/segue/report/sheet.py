"""A listener's sheet of the map: their path (the thesis's Figure 2.3), and the way ahead."""

import numpy as np

from segue.arrays import Floats, Ints
from segue.contracts.portrait import Point, Sheet
from segue.ranking.heading import Course, heading
from segue.ranking.snapshot import Snapshot
from segue.report.currents import currents_of
from segue.report.landmarks import landmarks_of
from segue.report.plane import Plane, point
from segue.report.stream import smoothed
from segue.taste.centroids import Weeks
from segue.taste.transitions import Transitions

# How much the way ahead, and the spread of the favourite artists, count in turning the plane.
_AHEAD, _ARTISTS = 0.5, 0.3
_FAVOURITES = 12
# The arrow ends on a grid of this width, since it comes from other listeners' transitions.
_COARSE = 5.0
# This share of the weeks may fall outside the sheet, on each side.
_STRAY = 0.04


def sheet_of(
    snapshot: Snapshot,
    weeks: Weeks,
    timeline: Ints,
    played: Ints,
    move: Transitions,
    course: Course | None,
) -> Sheet:
    """`weeks` all have a centroid. `played` are artists of the map, the most telling first."""
    centroids, music_map = weeks.centroid.astype(float), snapshot.atlas.map
    weights, width = np.sqrt(weeks.plays), len(weeks) / 40
    trail = (smoothed(centroids.T * weights, width) / smoothed(weights, width)).T
    favourites = music_map.artist_centres[played[:_FAVOURITES]]
    way = np.array([course.start, course.end]) if course else trail[[-1, -1]]
    spread = (favourites - trail.mean(axis=0)) / np.sqrt(max(len(favourites), 1))
    plane = Plane.through(trail, np.vstack([_AHEAD * (way[1] - way[0]), _ARTISTS * spread]))

    told = heading(snapshot, course, follows=True, can_follow=True) if course else None
    is_clear = course is not None and course.is_clear
    ahead = snapshot.atlas.landmark_artists(way[1]) if is_clear else played[:0]
    usual = plane.lift(np.quantile(plane.project(centroids), [_STRAY, 1 - _STRAY], axis=0))
    plane, reach = plane.around(np.vstack([trail, usual, way, move.start, move.end]))

    def by_moment(points: Floats) -> list[Point | None]:
        found = dict(zip(weeks.week.tolist(), map(point, plane.project(points)), strict=True))
        return [found.get(week) for week in timeline.tolist()]

    present, end = plane.project(way)
    ends = [point(each) for each in plane.project(np.vstack([move.start, move.end]))]
    variance = centroids.var(axis=0).sum()
    return Sheet(
        reach=point(reach),
        shown=round(plane.project(centroids).var(axis=0).sum() / variance, 2) if variance else 1,
        points=by_moment(centroids),
        trail=by_moment(trail),
        landmarks=landmarks_of(snapshot.places, plane, reach, played, ahead),
        currents=currents_of(snapshot.field, plane, reach, but=int(weeks.listener[0])),
        move=(ends[0], ends[1]) if ends else None,
        present=point(present) if course else None,
        ahead=point((end / _COARSE).round() * _COARSE) if is_clear else None,
        heading=told.summary if told else None,
    )
