"""What a listener thinks of each artist, by their ratings, skips and plays."""

import numpy as np

from segue.arrays import Floats, Ints
from segue.history.feedback import Kind
from segue.ranking.listener import Listener
from segue.ranking.repertoire import Repertoire
from segue.taste.profile import Profile

# So that one skip is no verdict on an artist.
_BENEFIT_OF_DOUBT = 3


def opinions_of(repertoire: Repertoire, listener: Listener) -> Floats:
    """An artist's own rating stands. Otherwise their songs' ratings add up, less the skips."""
    heard, size = listener.encounters, len(repertoire.artist_names)

    def total(keys: Ints, weights: Floats | Ints | None = None) -> Floats:
        return np.bincount(repertoire.artists(keys) + 1, weights, size + 1)[1:].astype(float)

    opinions = np.zeros(size)
    if heard.skips.any():
        listens = total(heard.artist, heard.listens)
        opinions -= total(heard.artist, heard.skips) / (listens + _BENEFIT_OF_DOUBT)
    if len(songs := listener.said.of(Kind.SONG_RATING)):
        opinions += total(songs.artist, songs.liking) / (total(songs.artist) + 1)
    if len(artists := listener.said.of(Kind.ARTIST_RATING)):
        rated = total(artists.artist) > 0
        opinions[rated] = total(artists.artist, artists.liking)[rated]
    return opinions.clip(-1, 1)


def fondness(profile: Profile) -> Floats:
    """For each artist, how much of the profile's taste they are: up to 1, and 0 for most."""
    tallies, played = profile.tallies, np.zeros(len(profile.known))
    played[tallies.artist] = np.log1p(tallies.recent_at(int(tallies.last.max()))[0])
    fond = (played / played.max() + profile.opinions.clip(min=0) / 2) * (1 + profile.opinions)
    return np.asarray(fond / (fond.max() or 1))
