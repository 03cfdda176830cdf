"""Learns from everybody's MusicBrainz ids which names are one."""

from collections import defaultdict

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
    meant = corpus.meanings.of(np.unique(corpus.plays.spelling))
    said, spellings = _contested(corpus, meant.spelling, meant.artist, "artist_mbid")
    names = {key: without_guests(plain(corpus.spellings[i].artist)) for key, i in spellings.items()}
    artists = link(said, names)

    said, spellings = _contested(corpus, meant.spelling, meant.track, "track_mbid")
    titles = {key: parse_title(corpus.spellings[i].track) for key, i in spellings.items()}
    owners = artists(meant.of(np.array(list(spellings.values()), np.uint64)).artist).tolist()
    # Services give a live take the id of the studio's, and a cover that of the original.
    kinds = {key: (owner, titles[key][1]) for key, owner in zip(spellings, owners, strict=True)}
    songs = {key: song for key, (song, _) in titles.items()}
    return link(said, songs, lambda one, other: kinds[one] == kinds[other]), artists


def _contested(corpus: Corpus, used: Ints, keys: Ints, field: str) -> tuple[_Said, dict[int, int]]:
    """What was said of the keys that share an id with another, and a spelling of each."""
    ids = [mbid(getattr(corpus.spellings[each], field)) for each in used.tolist()]
    by_id = defaultdict(set)
    for each, key in zip(ids, keys.tolist(), strict=True):
        by_id[each].add(key)
    shared = [key for each, some in by_id.items() if each and len(some) > 1 for key in some]
    wanted = np.isin(keys, np.array(shared, np.uint64))
    plays = corpus.plays[np.isin(corpus.plays.spelling, used[wanted])]
    pairs = np.unique(np.stack([plays.listener, np.searchsorted(used, plays.spelling)]), axis=1)
    said = [(listener, int(keys[row]), ids[row]) for listener, row in pairs.T.tolist()]
    return said, dict(zip(keys[wanted].tolist(), used[wanted].tolist(), strict=True))
