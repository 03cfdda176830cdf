"""The songs that a playlist may hold, and their places on the fine map."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from segue.arrays import starts_run
from segue.catalogue.resolution import artist_key, track_key
from segue.contracts.playlists import Entry, SavePlaylist
from segue.history.playlists import is_shared, owner_of, playlist_key
from segue.matrices import tally
from segue.playlists.cases import in_pieces
from segue.playlists.patterns import MIN_SOURCES
from segue.playlists.runs import album_key
from segue.playlists.sequences import Sequences
from segue.taste.embedding import embed
from segue.taste.map import MusicMap
from segue.training.corpus import Corpus

DIMENSIONS = 64
# With about as many dimensions as rows or songs, every song would be unlike every other.
ROWS_A_DIMENSION = 10


def gather_songs(
    music_map: MusicMap, playlists: Sequence[SavePlaylist]
) -> tuple[MusicMap, Sequences]:
    """The map's tracks and the playlists' songs, not yet placed, and the playlists in numbers.

    A song that only one listener's private playlists name is left out, and numbered -1.
    """
    key_of = cache(track_key)
    named: dict[int, Entry] = {}
    sources, public = defaultdict(set), set()
    rows = []
    for number, playlist in enumerate(playlists):
        source, shared = source_of(playlist), is_shared(playlist)
        for entry in playlist.entries:
            key = key_of(entry.artist, entry.track)
            named.setdefault(key, entry)
            sources[key].add(source)
            if shared:
                public.add(key)
            rows.append((number, source, key, album_key(entry.album)))
    wanted = {key: named[key] for key in named if key in public or len(sources[key]) >= MIN_SOURCES}
    songs = _joined(music_map, wanted, {key: len(sources[key]) for key in wanted})
    sequence, origin, keys, album = np.array(rows, np.uint64).reshape(-1, 4).T
    return songs, Sequences(
        sequence.astype(int), origin.astype(int), songs.tracks(keys), album.astype(int)
    )


def source_of(playlist: SavePlaylist) -> int:
    """All that a listener saves or plays is one source; each of the operator's lists is its own."""
    return playlist_key(None, playlist.title) if playlist.user is None else owner_of(playlist.user)


def placed(songs: MusicMap, corpus: Corpus | None, lists: Sequences) -> MusicMap:
    """Learned as the map is, in more dimensions, and with each playlist as one more month."""
    count = len(songs.track_keys)
    parts = [tally(starts_run(in_pieces(lists)), lists.song, count)]
    if corpus is not None:
        parts.append(corpus.by_month(songs.tracks(corpus.meanings.track), count))
    rows = sum(part.shape[0] for part in parts)
    dimensions = min(DIMENSIONS, max(2, min(rows, count) // ROWS_A_DIMENSION))
    if rows < 2 or count <= dimensions:  # nothing tells one song from another
        return replace(songs, coordinates=np.ones((count, 1), np.float32))
    # A faint row for each song gives even a few playlists the rank that the SVD needs.
    together = csr_array(vstack([*parts, 1e-3 * eye_array(count, format="csr")], dtype=np.float32))
    return replace(songs, coordinates=embed(together, dimensions).astype(np.float32, order="C"))


def _joined(music_map: MusicMap, named: dict[int, Entry], audience: dict[int, int]) -> MusicMap:
    """Where the map has a song or an artist, its spelling stands."""
    keys = np.array(list(named), np.uint64)
    keys = keys[music_map.tracks(keys) < 0]
    new = [named[key] for key in keys.tolist()]
    credited = np.array([artist_key(entry.artist) for entry in new], np.uint64)
    new_artists = music_map.artist_aliases(credited)
    every_artist = np.append(music_map.artist_keys, new_artists)
    artist_keys, firsts = np.unique(every_artist, return_index=True)
    names = music_map.artist_names + [entry.artist for entry in new]
    titles = music_map.titles + [entry.track for entry in new]
    artists = np.append(music_map.artist_keys[music_map.track_artists], new_artists)
    listeners = np.append(music_map.track_listeners, [audience[key] for key in keys.tolist()])
    track_keys, order = np.unique(np.append(music_map.track_keys, keys), return_index=True)
    return MusicMap(
        track_keys=track_keys,
        coordinates=np.zeros((len(order), 1), np.float32),
        track_artists=artist_keys.searchsorted(artists[order]).astype(np.int32),
        track_listeners=listeners[order].astype(np.int32),
        titles=[titles[each] for each in order.tolist()],
        artist_keys=artist_keys,
        artist_names=[names[each] for each in firsts.tolist()],
        track_aliases=music_map.track_aliases,
        artist_aliases=music_map.artist_aliases,
    )
