"""Smart Radio's collaborative filtering: what listeners with similar ratings think of a song."""

import numpy as np

from segue.arrays import best, distinct
from segue.playlists.stage import Stage
from segue.playlists.tallies import Tally
from segue.playlists.taste import Taste
from segue.taste.experts import MIN_VOTES, Expertise

NEIGHBOURS = 40


def neighbours_ratings(stage: Stage, expertise: Expertise, taste: Taste) -> Tally:
    """The average of the neighbours who rate each song, by likeness, where at least two do.

    A neighbour rates their top tracks, by the root of their plays: 1 for the first.
    """
    tracks = stage.base.on_map[taste.favourites]
    others = distinct(expertise.top_listeners[tracks[tracks >= 0]].ravel())
    others = others[(others >= 0) & (expertise.listeners[others] != taste.listener.id)]
    songs, shares = stage.base.from_map[expertise.top_tracks[others]], expertise.shares[others]
    ratings = np.sqrt(shares / shares[:, :1])
    # The cosine, but for the asker's length, which is the same for all.
    likeness = (ratings * taste.songs[songs]).sum(axis=1) / np.linalg.norm(ratings, axis=1)
    near = best(likeness, min(NEIGHBOURS, int(np.count_nonzero(likeness > 0))))
    rows, places = np.nonzero(ratings[near])
    rated, weights = songs[near[rows], places], likeness[near[rows]]
    sums = Tally.of(rated, weights * ratings[near[rows], places])
    average = Tally(sums.number, sums.total / Tally.of(rated, weights).total, sums.terms)
    return average[average.terms >= MIN_VOTES]
