"""Who plays what most: the listeners' data that Algorithm 3 draws on."""

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Floats, Ints, rank_in_run, starts_run
from segue.matrices import strongest
from segue.taste.centroids import centre_of_mass
from segue.taste.experts import TOP_LISTENERS, TOP_TRACKS, Expertise
from segue.taste.map import MusicMap
from segue.training.corpus import Corpus


def expertise_of(corpus: Corpus, music_map: MusicMap) -> Expertise:
    plays = corpus.by_listener(music_map.tracks(corpus.meanings.track), len(music_map.titles))
    return learn_expertise(corpus.listeners, plays, music_map.coordinates)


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
    order = strongest(entries.row, entries.data, count)
    ranks = rank_in_run(entries.row[order])
    columns = np.full((matrix.shape[0], count), -1, np.int32)
    values = np.zeros_like(columns)
    columns[entries.row[order], ranks] = entries.col[order]
    values[entries.row[order], ranks] = entries.data[order]
    return columns, values
