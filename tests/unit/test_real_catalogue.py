"""The figures of docs/tracks.md."""

import unicodedata
from collections import defaultdict

import polars as pl
import pytest

from segue.catalogue.names import fold
from segue.catalogue.resolution import artist_key, track_key


def each(change):
    return lambda artist, title: (change(artist), change(title))


def titled(ending):
    return lambda artist, title: (artist, title + ending)


def unaccented(name):
    return "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))


# How to vary a name, how many names that changes, and how many of them then resolve wrongly.
SAME = {
    "capitals": (each(str.upper), 41896, 0),
    "decomposed": (each(lambda name: unicodedata.normalize("NFD", name)), 977, 0),
    "no accents": (each(unaccented), 977, 8),
    "curly quotes": (each(lambda name: name.replace("'", "\u2019")), 3967, 0),
    "no commas or quotes": (each(lambda name: name.replace(",", "").replace('"', "")), 923, 1),
    "and": (each(lambda name: name.replace(" & ", " and ")), 1060, 0),
    "remaster": (titled(" - 2011 Remaster"), 41900, 0),
    "album version": (titled(" (Album Version)"), 41900, 0),
    "guest in title": (titled(" (feat. Bo)"), 41900, 0),
    "guest in artist": (lambda artist, title: (f"{artist} ft. Bo", title), 41900, 14),
    "no the": (lambda artist, title: (artist.removeprefix("The "), title), 5712, 5712),
    "letter lost": (lambda artist, title: (artist, title[:2] + title[3:]), 41802, 41374),
}
OTHER = {
    "live": (titled(" (Live)"), 41900, 0),
    "remix": (titled(" - Bo Remix"), 41900, 0),
    "part 2": (titled(" (Part 2)"), 41900, 0),
    "band": (lambda artist, title: (f"{artist} & The Sailors", title), 41900, 0),
}


@pytest.fixture(scope="module")
def catalogue(real_data):
    return pl.read_parquet(real_data / "catalogue.parquet")


@pytest.fixture(scope="module")
def keys(catalogue):
    return {name: track_key(*name) for name in catalogue.select("artist", "track").iter_rows()}


def merged(rows, key):
    """How many MusicBrainz ids are lost by sharing a key with another."""
    ids = defaultdict(set)
    for mbid, *name in rows:
        ids[key(*name)].add(mbid)
    return sum(len(each) - 1 for each in ids.values())


def test_merges_and_splits_against_musicbrainz(catalogue):
    tracks = catalogue.select("track_mbid", "artist", "track").rows()
    artists = catalogue.select("artist_mbid", "artist").unique().rows()
    # Each id has one name here, so the catalogue itself can show no split.
    assert len(tracks) == catalogue["track_mbid"].n_unique() == 41_936
    assert len(artists) == catalogue["artist_mbid"].n_unique() == 4368
    by_name = merged(tracks, lambda *name: tuple(map(fold, name))), merged(artists, fold)
    assert (by_name, (merged(tracks, track_key), merged(artists, artist_key))) == (
        (37, 61),
        (402, 62),
    )


@pytest.mark.parametrize("kind", [*SAME, *OTHER])
def test_variations(keys, kind):
    vary, *expected = (SAME | OTHER)[kind]
    changed = [(key, new) for name, key in keys.items() if (new := vary(*name)) != name]
    wrong = sum((track_key(*new) == key) != (kind in SAME) for key, new in changed)
    assert [len(changed), wrong] == expected
