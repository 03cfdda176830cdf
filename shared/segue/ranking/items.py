"""From picks to the songs of a list."""

from collections.abc import Sequence

import numpy as np

from segue.arrays import runs
from segue.contracts.replies import Item
from segue.ranking.filters import Filter
from segue.ranking.repertoire import Repertoire
from segue.taste.picks import Pick


def assemble(picks: Sequence[Pick], allowed: Filter, count: int) -> list[Item]:
    """A pick gets its own song where that is allowed, or else its artist's most appealing one.

    No song is there twice, in whatever version.
    """
    repertoire = allowed.repertoire
    tracks = allowed.tracks_by(np.array(list({pick.artist for pick in picks}), np.int64))
    choices = {artist: tracks[rows] for artist, rows in runs(repertoire.track_artists[tracks])}
    items: list[Item] = []
    taken, songs = set(), repertoire.songs.keys
    for pick in picks:
        own = choices.get(pick.artist, tracks[:0]).tolist()
        for track in [pick.track, *own] if pick.track is not None and pick.track in own else own:
            if songs[track] not in taken:
                taken.add(songs[track])
                items.append(_item(repertoire, track, pick))
                break
        if len(items) == count:
            break
    return items


def _item(repertoire: Repertoire, track: int, pick: Pick) -> Item:
    """A track of the library has the library's title, which may be another version's."""
    holding = repertoire.holding(track)
    return Item(
        artist=repertoire.artist_names[pick.artist],
        track=holding.track if holding else repertoire.titles[track],
        score=pick.score,
        reason=pick.reason,
        track_id=holding.id if holding else None,
    )
