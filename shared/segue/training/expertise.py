"""Who plays what most: the listeners' data that Algorithm 3 draws on."""

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Floats, Ints, rank_in_run, starts_run
from segue.history.plays import Charts
from segue.taste.centroids import centre_of_mass
from segue.taste.experts import TOP_LISTENERS, TOP_TRACKS, Expertise
from segue.taste.map import MusicMap


def expertise_of(charts: Charts, music_map: MusicMap) -> Expertise:
    listeners, rows = np.unique(charts.listener, return_inverse=True)
    tracks = music_map.tracks(charts.track)
    mapped, shape = tracks >= 0, (len(listeners), len(music_map.track_keys))
    plays = csr_array((charts.plays[mapped], (rows[mapped], tracks[mapped])), shape)
    return learn_expertise(listeners, plays, music_map.coordinates)


def learn_expertise(listeners: Ints, plays: csr_array, coordinates: Floats) -> Expertise:
    """From a (listeners, tracks) matrix of play counts."""
    top_tracks, counts = _top_of_each_row(plays, TOP_TRACKS)
    rows, places = np.nonzero(counts)
    starts = np.flatnonzero(starts_run(rows))
    centres = np.zeros((len(listeners), coordinates.shape[1]), np.float32)
    centres[rows[starts]] = centre_of_mass(
        coordinates[top_tracks[rows, places]], counts[rows, places].astype(float), starts
    )
    shares = counts / plays.sum(axis=1).clip(min=1)[:, None]
    top_listeners, _ = _top_of_each_row(csr_array(plays.T), TOP_LISTENERS + 1)
    return Expertise(listeners, top_listeners, top_tracks, shares.astype(np.float32), centres)


def _top_of_each_row(matrix: csr_array, count: int) -> tuple[Ints, Ints]:
    """The columns (padded with -1) and values of each row's largest entries."""
    entries = matrix.sorted_indices().tocoo()
    order = np.lexsort((-entries.data, entries.row))
    ranks = rank_in_run(entries.row[order])
    order, ranks = order[ranks < count], ranks[ranks < count]
    columns = np.full((matrix.shape[0], count), -1, np.int32)
    values = np.zeros_like(columns)
    columns[entries.row[order], ranks] = entries.col[order]
    values[entries.row[order], ranks] = entries.data[order]
    return columns, values
