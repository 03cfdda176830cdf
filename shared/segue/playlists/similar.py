"""The songs most similar to a seed (Logan and Salomon), in an order that plays well."""

import numpy as np

from segue.arrays import Floats, Ints, first_of_each
from segue.playlists.draft import Draft
from segue.playlists.spaces import NEARBY, Space

# What a song loses for each time that it is as far from the seed as the list has to reach,
# and for being by an artist who is in it already.
_PULL = 30.0


def similar(draft: Draft, space: Space, count: int) -> None:
    """From a draft that holds the seed."""
    point = space.points(np.array(draft.songs))[0]
    songs = space.nearest(point, 3 * NEARBY + 4 * count)
    if np.count_nonzero(draft.free(songs)) < 2 * count:
        songs = space.nearest(point, len(songs), space.songs[draft.free(space.songs)])
    # One song an artist reaches so far.
    firsts = first_of_each(draft.stage.artists[songs])
    reach = space.distances(songs[firsts[:count]], point).max(initial=1e-3)
    reason = f"Close to {draft.stage.repertoire.name(draft.songs[0])} on the map"

    def bonus(songs: Ints) -> Floats:
        again = np.isin(draft.stage.artists[songs], draft.stage.artists[draft.songs])
        return np.asarray(-_PULL * (space.distances(songs, point) / reach + again))

    while len(draft) < count and space.extend(draft, point, songs, bonus, lambda _: reason):
        pass
