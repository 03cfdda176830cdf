"""Recognises albums by their order alone, since many scrobbles name no album."""

import numpy as np

from segue.arrays import Bools, distinct, find, number
from segue.playlists.patterns import MIN_SOURCES, count_sources, order_key
from segue.playlists.sequences import Sequences

# Nobody chooses so many songs in the same order twice: they come from a fixed list.
FIXED_SONGS = 5


def next_on_album(runs: Sequences) -> Bools:
    """For each row, whether it follows the row before on an album.

    A fixed list that one listener plays is their own playlist. A step that the fixed lists of
    several have is an album's, even where somebody plays only those two songs.
    """
    song, starts = runs.song.astype(np.uint64), runs.stretches(FIXED_SONGS)
    orders = order_key([song[starts + place] for place in range(FIXED_SONGS)])
    _, which = number(orders)
    repeated = starts[np.bincount(which)[which] > 1]
    fixed = np.zeros(len(runs), bool)
    for place in range(1, FIXED_SONGS):
        fixed[repeated + place] = True
    steps = order_key([np.roll(song, 1), song])
    step, listeners = count_sources(steps[fixed], runs.source[fixed])
    return find(distinct(steps[fixed][listeners[step] >= MIN_SOURCES]), steps) >= 0
