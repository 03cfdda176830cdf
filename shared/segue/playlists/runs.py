"""Cuts listening runs from the plays."""

from dataclasses import replace
from functools import cache

import numpy as np
from xxhash import xxh3_64_intdigest

from segue.arrays import Bools, Ints, rank_in_run, run_lengths, spans, starts_run
from segue.catalogue.names import fold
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


def albums_of(corpus: Corpus) -> Ints:
    """For each row of its meanings."""
    known, key_of = corpus.meanings.spelling.tolist(), cache(album_key)
    return np.array([key_of(corpus.spellings[each].album) for each in known], np.int64)


def listening_runs(corpus: Corpus, songs: MusicMap, limit: int = MAX_PLAYS) -> Sequences:
    """A run ends at a pause, at a song that `songs` lacks, and at every step of an album."""
    latest = corpus[_latest_of_each(corpus.listener, limit)]
    plays, album = latest.plays, albums_of(corpus)[latest.said]
    song = songs.tracks(corpus.meanings.track)[latest.said]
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


def _latest_of_each(listener: Ints, limit: int) -> Ints:
    """Up to `limit` rows: the same number of everybody's last plays, or all that they have."""
    starts = np.flatnonzero(starts_run(listener))
    sizes = run_lengths(starts, len(listener))
    longer = len(sizes) - np.bincount(sizes).cumsum()  # how many have more than 0, 1, ... plays
    each = np.searchsorted(longer.cumsum(), limit, side="right")
    return spans(starts + (sizes - each).clip(min=0), starts + sizes)[0]
