"""Variety: how far apart a list keeps songs of one artist or album."""

import numpy as np

from segue.arrays import Floats, Ints, order_by, starts_run

# Baccigalupo and Plaza's gamma: a repeat within so many places costs variety.
GAMMA_SONG = 200
GAMMA_ARTIST = 40
# A generated list has a closer repeat only where no other song is left, and then says so.
SPACING = 5


def log_variety(distances: Ints, gamma: int) -> Floats:
    """The logarithm of d / gamma for a repeat d places away, and 0 beyond gamma."""
    return np.asarray(np.log(np.minimum(distances, gamma) / gamma))


def repeat_distances(sequence: Ints, values: Ints) -> Ints:
    """For each row, how many places on its value comes again in its sequence, or very many."""
    order = order_by(sequence, values)
    again = ~starts_run(sequence[order], values[order])[1:]
    distances = np.full(len(order), 1 << 30)
    distances[order[:-1][again]] = np.diff(order)[again]
    return distances


def variety(sequence: Ints, songs: Ints, artists: Ints) -> Floats:
    """Of each sequence, numbered from 0: the product of d / gamma over songs and artists."""
    logs = log_variety(repeat_distances(sequence, songs), GAMMA_SONG)
    logs += log_variety(repeat_distances(sequence, artists), GAMMA_ARTIST)
    return np.asarray(np.exp(np.bincount(sequence, logs)))
