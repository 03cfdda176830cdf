"""Which of an artist's songs to offer somebody who does not know them."""

import numpy as np

from segue.arrays import Floats
from segue.discovery.ledger import TAKEN_UP, Ledger, decay
from segue.taste.map import MusicMap

# So that the way in follows an artist's newer records.
_HALF_LIFE = 52


def learn_appeal(ledger: Ledger, music_map: MusicMap) -> Floats:
    """For each track, the listeners who began with it and went on to take up its artist.

    Its audience settles ties, and decides where nobody has.
    """
    first_track = ledger.plays.track[ledger.first]
    stayed = (ledger.count >= TAKEN_UP) & (first_track >= 0)
    weights = decay(ledger.known_for[stayed], _HALF_LIFE)
    starts = np.bincount(first_track[stayed], weights, len(music_map.titles))
    audience = music_map.track_listeners
    return np.asarray(starts + 0.01 * audience / audience.max(), np.float32)
