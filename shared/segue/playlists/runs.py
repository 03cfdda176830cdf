"""Cuts listening runs from the plays."""

from dataclasses import replace

import numpy as np
from xxhash import xxh3_64_intdigest

from segue.arrays import Bools, Ints, find, rank_in_run, starts_run
from segue.catalogue.resolution import fold
from segue.history.plays import starts_listening
from segue.playlists.compilations import next_on_album
from segue.playlists.sequences import MAX_SONGS, Sequences, new_album
from segue.taste.map import MusicMap
from segue.training.corpus import Corpus

# So many songs in a row from one album, or by one artist, are an album played through.
ALBUM_SONGS = 4
# Bounds the time and memory of building the case base.
MAX_PLAYS = 6_000_000


def album_key(album: str | None) -> int:
    """By title alone, since a compilation has many artists."""
    return xxh3_64_intdigest(fold(album).encode()) >> 1 if album else 0


def albums_of(corpus: Corpus, spellings: Ints) -> Ints:
    known = corpus.meanings.spelling
    keys = [album_key(corpus.spellings[each].album) for each in known.tolist()]
    return np.array(keys, np.int64)[find(known, spellings)]


def listening_runs(corpus: Corpus, songs: MusicMap, limit: int = MAX_PLAYS) -> Sequences:
    """A run ends at a pause, at a song that `songs` lacks, and at every step of an album."""
    plays = corpus.plays[_latest_of_each(corpus.plays.listener, limit)]
    song, album = songs.tracks(plays.track), albums_of(corpus, plays.spelling)
    starts = starts_listening(plays.listener, plays.time)
    whole = _in_long_stretch(starts | new_album(album))
    whole |= _in_long_stretch(starts | starts_run(plays.artist))
    runs = Sequences(np.cumsum(starts), plays.listener, plays.track, album)
    runs = replace(runs, song=song).cut((song >= 0) & ~whole, next_on_album(runs))
    runs = runs[starts_run(runs.sequence, runs.song)]
    # A day of listening is long, but no set.
    return runs.cut(np.ones(len(runs), bool), rank_in_run(runs.sequence) % MAX_SONGS == 0)


def _in_long_stretch(starts: Bools) -> Bools:
    stretch = np.cumsum(starts)
    return np.bincount(stretch)[stretch] >= ALBUM_SONGS


def _latest_of_each(listener: Ints, limit: int) -> Bools:
    """Up to `limit` rows: the same number of everybody's last plays, or all that they have."""
    age = rank_in_run(listener[::-1])[::-1]
    return age < np.searchsorted(np.bincount(age).cumsum(), limit, side="right")
