"""Learns a model from everybody's weekly charts."""

from datetime import UTC, datetime

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Bools, Floats, Ints, find, rank_in_run, starts_run
from segue.catalogue.meanings import Meanings
from segue.contracts.replies import ModelCard
from segue.errors import TooLittleData
from segue.history.calendar import month_of
from segue.taste.centroids import centre_of_mass
from segue.taste.embedding import embed, rotation_onto, to_fixed_spread
from segue.taste.experts import TOP_LISTENERS, TOP_TRACKS, Expertise
from segue.taste.map import MusicMap
from segue.training.corpus import Corpus
from segue.training.model import Model

MIN_LISTENERS = 3
MIN_TRACKS = 20
# A track that one person plays has nothing to place it by, and its name is that person's data.
MIN_LISTENERS_A_TRACK = 2


def learn(corpus: Corpus, dimensions: int, earlier: MusicMap | None = None) -> Model:
    """The model is turned to match the `earlier` map. Raises TooLittleData."""
    charts = corpus.charts
    track_keys = np.unique(charts.track)
    tracks = find(track_keys, charts.track)
    by_listener = _plays_by(starts_run(charts.listener), tracks, charts.plays, len(track_keys))
    audience = np.bincount(by_listener.indices, minlength=len(track_keys))
    shared = audience >= MIN_LISTENERS_A_TRACK
    by_listener = by_listener[:, shared]
    new_month = starts_run(charts.listener, month_of(charts.week))
    by_month = _plays_by(new_month, tracks, charts.plays, len(track_keys))[:, shared]
    _check_enough(by_listener, by_month, dimensions)

    track_keys = track_keys[shared]
    points = to_fixed_spread(embed(by_month, dimensions), by_month.sum(axis=0))
    if earlier is not None and earlier.dimensions == dimensions:
        before = earlier.tracks(track_keys)
        if (known := before >= 0).any():
            points = points @ rotation_onto(points[known], earlier.coordinates[before[known]])
    spellings, uses = np.unique(corpus.plays.spelling, return_counts=True)
    usual = corpus.meanings.of(spellings[np.argsort(-uses, kind="stable")])
    music_map = _name_map(corpus, usual, track_keys, points.astype(np.float32), audience[shared])

    listeners = np.unique(charts.listener)
    card = ModelCard(
        now=datetime.fromtimestamp(corpus.now, UTC),
        listeners=len(listeners),
        plays=int(charts.plays.sum()),
        mapped_share=by_listener.sum() / charts.plays.sum(),
        tracks=len(track_keys),
        artists=len(music_map.artist_keys),
        dimensions=dimensions,
    )
    expertise = learn_expertise(listeners, by_listener, music_map.coordinates)
    return Model(card, music_map, expertise, corpus.meanings.of(spellings))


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


def _plays_by(new_row: Bools, tracks: Ints, plays: Ints, width: int) -> csr_array:
    """Sums chart entries into a matrix, beginning a row wherever `new_row` is set."""
    return csr_array((plays, (np.cumsum(new_row) - 1, tracks)), shape=(new_row.sum(), width))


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


def _check_enough(by_listener: csr_array, by_month: csr_array, dimensions: int) -> None:
    listeners, months = (np.count_nonzero(np.diff(m.indptr)) for m in (by_listener, by_month))
    tracks, least_tracks = by_month.shape[1], max(MIN_TRACKS, dimensions + 1)
    if listeners < MIN_LISTENERS or tracks < least_tracks or months <= dimensions:
        raise TooLittleData(
            f"Too little data to learn a map. It takes {MIN_LISTENERS} listeners with music in "
            f"common (there are {listeners}), {least_tracks} tracks that two of them play "
            f"({tracks}) and {dimensions + 1} months of listening between them ({months}). "
            "Add histories with `segue import`, then train again."
        )


def _name_map(
    corpus: Corpus, usual: Meanings, track_keys: Ints, points: Floats, audience: Ints
) -> MusicMap:
    """Each track and artist goes by the spelling that comes first in `usual`."""
    tracks = _first_of_each(usual, usual.track, track_keys)
    artist_keys, track_artists = np.unique(tracks.artist, return_inverse=True)
    artists = _first_of_each(usual, usual.artist, artist_keys)
    return MusicMap(
        track_keys=track_keys,
        coordinates=points,
        track_artists=track_artists.astype(np.int32),
        track_listeners=audience.astype(np.int32),
        titles=[corpus.spellings[each].track for each in tracks.spelling.tolist()],
        artist_keys=artist_keys,
        artist_names=[corpus.spellings[each].artist for each in artists.spelling.tolist()],
    )


def _first_of_each(meanings: Meanings, column: Ints, keys: Ints) -> Meanings:
    distinct, firsts = np.unique(column, return_index=True)
    return meanings[firsts[find(distinct, keys)]]
