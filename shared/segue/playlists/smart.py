"""Smart playlists: the songs that match some rules, up to a limit, in a coherent order."""

import numpy as np

from segue.arrays import Ints, best, first_of_each, rank_in_run
from segue.contracts.playlists import MakePlaylist
from segue.playlists.audience import Audience
from segue.playlists.draft import Draft, End
from segue.playlists.rules import ages, matching, play_counts
from segue.playlists.variety import SPACING

# For each place in the list, so many of the best matches are candidates.
_CHOICE = 10
_URGENT = 1000.0


def smart(draft: Draft, request: MakePlaylist) -> int:
    """From a draft that is empty, or holds a seed. Returns the number of matching songs."""
    audience, lead = draft.audience, draft.stage.artists
    songs = np.flatnonzero(matching(audience, request.rules, request.match == "all"))
    songs = songs[draft.free(songs)]
    pool, wanted = _select(audience, songs, request), request.count - len(draft)
    if request.select != "best":
        pool = pool[:wanted]
    if wanted and len(pool) and not draft.songs:
        # An artist with many songs has to begin early.
        crowd = np.bincount(lead[pool])[lead[pool]] if len(pool) <= wanted else np.zeros(1)
        draft.add(int(pool[crowd.argmax()]), 0, "Matches the rules")
    while len(draft) < request.count and len(pool := pool[draft.free(pool)]):
        scores = np.array([draft.scores(pool, end) for end in End])
        urgency = np.zeros(1)
        if len(pool) <= request.count - len(draft):
            # All must go in, so an artist's songs cannot be left until there is no room for gaps.
            crowd = np.bincount(lead[pool])[lead[pool]]
            urgency = _URGENT * crowd * ((crowd > 1) & (crowd * SPACING >= len(pool) - SPACING))
        side, top = divmod(int((scores + urgency).argmax()), len(pool))
        song, end = int(pool[top]), list(End)[side]
        draft.add(song, float(scores[side, top]), f"Matches the rules. {draft.why(song, end)}", end)
    return len(songs)


def _select(audience: Audience, songs: Ints, request: MakePlaylist) -> Ints:
    """The candidates, best first, and each song in one version."""
    stage, size = audience.stage, _CHOICE * request.count
    if request.select == "best":
        # Liking costs more than its own two parts, so those choose whom it is asked about.
        rough = np.log(stage.base.popularity[songs]) / 10
        for each in audience.members:
            rough = rough + each.songs[songs] + each.artists[stage.artists[songs]]
        places = best(rough, 10 * size)
        if len(np.unique(stage.artists[songs[places]])) >= request.count:
            songs = songs[places]
        songs = songs[np.argsort(-audience.appeal(songs), kind="stable")]
        # Artists take turns, so that there are enough of them to keep apart.
        order = np.argsort(stage.artists[songs], kind="stable")
        songs = songs[order[np.lexsort((order, rank_in_run(stage.artists[songs[order]])))]]
    else:
        values = play_counts(audience) if request.select.endswith("played") else -ages(audience)
        sign = 1 if request.select in ("most_played", "latest") else -1
        songs = songs[np.lexsort((-stage.base.popularity[songs], -sign * values[songs]))]
    return songs[first_of_each(stage.work[songs])][:size]
