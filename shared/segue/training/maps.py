"""Learns the map of music from everybody's plays."""

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Floats, Ints, find, number, order_by
from segue.catalogue.aliases import Aliases
from segue.catalogue.credits import without_guests
from segue.catalogue.meanings import Meanings
from segue.errors import TooLittleData
from segue.taste.embedding import embed, rotation_onto, to_fixed_spread
from segue.taste.map import MusicMap
from segue.training.aliases import learn_aliases
from segue.training.corpus import Corpus

MIN_LISTENERS = 3
MIN_TRACKS = 20
# A track that one person plays has nothing to place it by, and its name is that person's data.
MIN_LISTENERS_A_TRACK = 2


def learn_map(corpus: Corpus, dimensions: int, earlier: MusicMap | None = None) -> MusicMap:
    """The map is turned to match the `earlier` one. Raises TooLittleData."""
    aliases = learn_aliases(corpus)
    track_keys, tracks = number(aliases[0](corpus.meanings.track))
    by_listener = corpus.by_listener(tracks, len(track_keys))
    audience = np.bincount(by_listener.indices, minlength=len(track_keys))
    shared = audience >= MIN_LISTENERS_A_TRACK
    track_keys = track_keys[shared]
    by_month = corpus.by_month(np.where(shared, shared.cumsum() - 1, -1)[tracks], len(track_keys))
    _check_enough(int(np.count_nonzero(by_listener @ shared)), by_month, dimensions)

    points = to_fixed_spread(embed(by_month, dimensions), by_month.sum(axis=0))
    if earlier is not None and earlier.dimensions == dimensions:
        before = earlier.tracks(track_keys)
        if (known := before >= 0).any():
            points = points @ rotation_onto(points[known], earlier.coordinates[before[known]])
    return _name_map(corpus, track_keys, points.astype(np.float32), audience[shared], *aliases)


def _check_enough(listeners: int, by_month: csr_array, dimensions: int) -> None:
    months = np.count_nonzero(np.diff(by_month.indptr))
    tracks, least_tracks = by_month.shape[1], max(MIN_TRACKS, dimensions + 1)
    if listeners < MIN_LISTENERS or tracks < least_tracks or months <= dimensions:
        raise TooLittleData(
            f"Too little data to learn a map. It takes {MIN_LISTENERS} listeners with music in "
            f"common (there are {listeners}), {least_tracks} tracks that two of them play "
            f"({tracks}) and {dimensions + 1} months of listening between them ({months}). "
            "Add histories with `segue import`, then train again."
        )


def _name_map(
    corpus: Corpus,
    track_keys: Ints,
    points: Floats,
    audience: Ints,
    track_aliases: Aliases,
    artist_aliases: Aliases,
) -> MusicMap:
    """Each track and artist goes by the spelling that is sent most often."""
    usual = corpus.meanings[order_by(-corpus.uses)]
    tracks = _first_with(usual, usual.track, track_keys)
    artist_keys, track_artists = np.unique(artist_aliases(tracks.artist), return_inverse=True)
    artists = _first_with(usual, usual.artist, artist_keys)
    return MusicMap(
        track_keys=track_keys,
        coordinates=points,
        track_artists=track_artists.astype(np.int32),
        track_listeners=audience.astype(np.int32),
        titles=[corpus.spellings[each].track for each in tracks.spelling.tolist()],
        artist_keys=artist_keys,
        artist_names=[
            without_guests(corpus.spellings[each].artist) for each in artists.spelling.tolist()
        ],
        track_aliases=track_aliases.within(track_keys),
        artist_aliases=artist_aliases.within(artist_keys),
    )


def _first_with(meanings: Meanings, column: Ints, keys: Ints) -> Meanings:
    """For each key, the first row that has it in this column."""
    distinct, firsts = np.unique(column, return_index=True)
    return meanings[firsts[find(distinct, keys)]]
