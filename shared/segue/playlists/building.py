"""Builds the case base from saved playlists and from everybody's plays."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from segue.arrays import Ints, distinct, first_of_each, starts_run
from segue.contracts.playlists import SavePlaylist
from segue.errors import TooLittleData
from segue.history.playlists import edition_of, is_shared, owner_of
from segue.playlists.casebase import CaseBase
from segue.playlists.cases import Cases
from segue.playlists.fine_map import gather_songs, placed
from segue.playlists.patterns import Patterns
from segue.playlists.programmes import Programmes
from segue.playlists.runs import albums_of, listening_runs
from segue.playlists.sequences import Sequences, without_sets
from segue.taste.map import MusicMap
from segue.training.corpus import Corpus
from segue.training.threads import aside


def build_case_base(
    music_map: MusicMap, corpus: Corpus | None, playlists: Sequence[SavePlaylist]
) -> CaseBase:
    """The map may be blank, and the playlists in any order. Raises TooLittleData."""
    return learn_cases(music_map, corpus, playlists)[0]


def learn_cases(
    music_map: MusicMap, corpus: Corpus | None, playlists: Sequence[SavePlaylist]
) -> tuple[CaseBase, Sequences]:
    """The case base, and the sequences that it was built from."""
    playlists = sorted(playlists, key=lambda each: (each.user or "", each.title))
    songs, lists = gather_songs(music_map, playlists)
    if not len(songs.track_keys):
        raise TooLittleData(
            "There is nothing to make playlists from. Add playlists or histories with "
            "`segue import`, then train again. One listener's private playlists are not enough."
        )
    with aside(lambda: placed(songs, corpus, lists[lists.song >= 0])) as fine_map:
        base, sequences = _unplaced(music_map, corpus, playlists, songs, lists)
    return replace(base, songs=fine_map.result()), sequences


def _unplaced(
    music_map: MusicMap,
    corpus: Corpus | None,
    playlists: Sequence[SavePlaylist],
    songs: MusicMap,
    lists: Sequences,
) -> tuple[CaseBase, Sequences]:
    """All but the songs' places, on which nothing else depends."""
    known = lists[lists.song >= 0]
    ordered = without_sets(known, songs)
    # The songs on either side of an unknown one were no neighbours.
    whole = lists[np.isin(lists.sequence, ordered.sequence)]
    parts = [whole.cut(whole.song >= 0)]
    public = np.array([is_shared(each) for each in playlists], bool)[ordered.sequence]
    if corpus is not None:
        runs = without_sets(listening_runs(corpus, songs), songs)
        parts.append(replace(runs, sequence=-1 - runs.sequence))
        public = np.append(public, np.zeros(len(runs), bool))
    sequences = Sequences.concatenate(parts)
    by_source = np.argsort(sequences.source, kind="stable")
    sequences, public = sequences[by_source], public[by_source]
    base = CaseBase(
        songs=songs,
        on_map=music_map.tracks(songs.track_keys).astype(np.int32),
        albums=_albums(songs, corpus, known),
        popularity=1 + _sources_of_each(sequences, len(songs.track_keys)).astype(np.float32),
        patterns=Patterns.find(sequences, public),
        cases=Cases.index(sequences, public, songs.track_artists),
        programmes=_programmes(ordered, playlists),
    )
    return base, sequences


def _sources_of_each(sequences: Sequences, count: int) -> Ints:
    pairs = distinct(np.cumsum(starts_run(sequences.source)) << 32 | sequences.song)
    return np.bincount(pairs & 0xFFFFFFFF, minlength=count)


def _albums(songs: MusicMap, corpus: Corpus | None, lists: Sequences) -> Ints:
    """The album that each song is most often said to be from."""
    song, album, uses = lists.song, lists.album, np.ones(len(lists))
    if corpus is not None:
        used = np.flatnonzero(corpus.uses)
        song = np.append(song, songs.tracks(corpus.meanings.track[used]))
        album, uses = np.append(album, albums_of(corpus)[used]), np.append(uses, corpus.uses[used])
    told = (song >= 0) & (album != 0)
    numbers = np.unique(album[told], return_inverse=True)[1] + 1
    pairs, which = np.unique(song[told] << 32 | numbers, return_inverse=True)
    pairs = pairs[np.lexsort((-np.bincount(which, uses[told]), pairs >> 32))]
    pairs = pairs[starts_run(pairs >> 32)]
    albums = np.zeros(len(songs.track_keys), np.int32)
    albums[pairs >> 32] = pairs & 0xFFFFFFFF
    return albums


def _programmes(lists: Sequences, playlists: Sequence[SavePlaylist]) -> Programmes:
    """Each song once, where it first comes."""
    lists = lists[first_of_each(lists.sequence << 32 | lists.song)]
    starts = np.flatnonzero(starts_run(lists.sequence))
    kept = [playlists[number] for number in lists.sequence[starts].tolist()]
    return Programmes(
        bounds=np.append(starts, len(lists)),
        songs=lists.song.astype(np.int32),
        editions=np.array([edition_of(each) for each in kept], np.int64),
        titles=[each.title for each in kept],
        owners=np.array([owner_of(each.user) for each in kept], np.int64),
        shared=np.array([is_shared(each) for each in kept], bool),
    )
