"""A week of listening as one point on the map, with its deviation (equations 2.1 to 2.3)."""

from dataclasses import dataclass

import numpy as np
import scipy  # which loads its parts on first use, and most commands use none

from segue.arrays import Bools, Floats, Ints, Table, run_lengths, starts_run
from segue.history.plays import Charts
from segue.taste.map import MusicMap


@dataclass(frozen=True, eq=False)
class Weeks(Table):
    """In order of listener and week. A week with no play on the map has NaN for a centroid."""

    listener: Ints
    week: Ints
    plays: Ints
    centroid: Floats  # (weeks, dimensions)
    deviation: Floats

    @property
    def placed(self) -> Bools:
        return ~np.isnan(self.deviation)


def centre_of_mass(points: Floats, plays: Floats, starts: Ints) -> Floats:
    """Equation 2.1, for each group of rows that begins at one of `starts`."""
    # As a sparse product this is several times as fast as by `reduceat`.
    bounds, shape = np.append(starts, len(points)), (len(starts), len(points))
    weights = scipy.sparse.csr_array((plays, np.arange(len(points)), bounds), shape)
    return np.asarray(weights @ points / np.add.reduceat(plays, starts)[:, None])


def weighted_deviation(points: Floats, plays: Floats, starts: Ints, centres: Floats) -> Floats:
    """Equation 2.2: the deviation in each dimension, weighted by squared play counts."""
    offsets = centres.repeat(run_lengths(starts, len(points)), axis=0)
    offsets -= points
    return np.sqrt(centre_of_mass(np.square(offsets, out=offsets), plays**2, starts))


def mean_deviation(deviations: Floats) -> Floats:
    """Equation 2.3, over the last axis."""
    return np.asarray(deviations.sum(axis=-1) / np.sqrt(deviations.shape[-1]))


def weekly_centroids(charts: Charts, music_map: MusicMap) -> Weeks:
    new_week = starts_run(charts.listener, charts.week)
    starts = np.flatnonzero(new_week)
    weeks = Weeks(
        charts.listener[starts],
        charts.week[starts],
        np.add.reduceat(charts.plays, starts),
        np.full((len(starts), music_map.dimensions), np.nan, np.float32),
        np.full(len(starts), np.nan, np.float32),
    )

    tracks = music_map.tracks(charts.track)
    mapped = np.flatnonzero(tracks >= 0)
    points = music_map.coordinates.take(tracks[mapped], axis=0).astype(float)
    plays = charts.plays[mapped].astype(float)
    rows = np.cumsum(new_week)[mapped] - 1
    groups = np.flatnonzero(starts_run(rows))
    centres = centre_of_mass(points, plays, groups)
    weeks.centroid[rows[groups]] = centres
    weeks.deviation[rows[groups]] = mean_deviation(
        weighted_deviation(points, plays, groups, centres)
    )
    return weeks
