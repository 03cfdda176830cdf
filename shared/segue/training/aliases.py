"""Learns from everybody's MusicBrainz ids which names are one."""

from collections import defaultdict
from functools import cache

import numpy as np

from segue.arrays import Ints
from segue.catalogue.aliases import Aliases, link
from segue.catalogue.credits import mbid, without_guests
from segue.catalogue.names import plain
from segue.catalogue.titles import parse_title
from segue.training.corpus import Corpus

# A listener, the key of what they played, and the id that they sent.
_Said = list[tuple[int, int, str | None]]


def learn_aliases(corpus: Corpus) -> tuple[Aliases, Aliases]:
    """Of tracks, and of artists."""
    said, spellings = _contested(corpus, corpus.meanings.artist, "artist_mbid")
    names = {key: without_guests(plain(corpus.spellings[i].artist)) for key, i in spellings.items()}
    artists = link(said, names)

    said, spellings = _contested(corpus, corpus.meanings.track, "track_mbid")
    titles = {key: parse_title(corpus.spellings[i].track) for key, i in spellings.items()}
    owners = artists(
        corpus.meanings.of(np.array(list(spellings.values()), np.uint64)).artist
    ).tolist()
    # Services give a live take the id of the studio's, and a cover that of the original.
    kinds = {key: (owner, titles[key][1]) for key, owner in zip(spellings, owners, strict=True)}
    songs = {key: song for key, (song, _) in titles.items()}
    return link(said, songs, lambda one, other: kinds[one] == kinds[other]), artists


def _contested(corpus: Corpus, keys: Ints, field: str) -> tuple[_Said, dict[int, int]]:
    """What was said of the keys that share an id with another, and a spelling of each."""
    used = np.flatnonzero(corpus.uses)
    spellings, keys, tidy = corpus.meanings.spelling[used], keys[used], cache(mbid)
    ids = [tidy(getattr(corpus.spellings[each], field)) for each in spellings.tolist()]
    by_id = defaultdict(set)
    for each, key in zip(ids, keys.tolist(), strict=True):
        if each:
            by_id[each].add(key)
    if not (shared := [key for some in by_id.values() if len(some) > 1 for key in some]):
        return [], {}
    wanted = np.isin(keys, np.array(shared, np.uint64))
    places = np.full(len(corpus.meanings), -1)
    places[used[wanted]] = np.flatnonzero(wanted)
    listeners, rows = corpus.by_listener(places, len(used)).nonzero()
    said = zip(listeners.tolist(), keys[rows].tolist(), map(ids.__getitem__, rows), strict=True)
    return list(said), dict(zip(keys[wanted].tolist(), spellings[wanted].tolist(), strict=True))
