"""Case-based sequencing: a list grows from its seed, at the end where a song scores best."""

from typing import NamedTuple

import numpy as np

from segue.arrays import Floats, Ints, best, distinct
from segue.playlists.draft import Draft, End, is_crowded
from segue.playlists.score import Setting
from segue.playlists.spaces import Space

# A list that only circles a few songs has no order to speak of. So a song loses for being like
# the rest of the list, and gains for being like the seed, which keeps the list from straying.
MOVING_ON = 9.0
ANCHOR = 4.0
_FAVOURITES = 40
_FROM_THE_MAP = 50


class _Offer(NamedTuple):
    """It stands for as long as its setting does."""

    setting: Setting
    songs: Ints
    scores: Floats
    points: Floats


def grow(draft: Draft, count: int) -> None:
    """From a draft that holds the seed. It stops short only where the filter leaves no song."""
    points, offers = draft.stage.points, dict[End, _Offer]()
    seed = total = points[draft.songs[0]]
    while len(draft) < count:
        for run_out in (False, True):
            choices = []
            for end in End:
                if run_out or end not in offers or offers[end].setting is not draft.setting(end):
                    songs = _from_the_map(draft, end) if run_out else _from_the_cases(draft, end)
                    setting = draft.setting(end)
                    offers[end] = _Offer(setting, songs, setting.scores(songs), points[songs])
                offer, beside = offers[end], draft.song_at(end)
                rest = (total - points[beside]) / max(len(draft) - 1, 1)
                scores = offer.scores + offer.points @ (ANCHOR * seed - MOVING_ON * rest)
                scores += draft.balance(offer.songs, end)
                if len(scores):
                    choices.append((float(scores.max()), int(offer.songs[scores.argmax()]), end))
            if not all(is_crowded(score) for score, _, _ in choices):
                break
        if not choices:
            return
        score, song, end = max(choices, key=lambda choice: choice[0])
        draft.add(song, score, end=end)
        total = total + points[song]


def _from_the_cases(draft: Draft, end: End) -> Ints:
    """With the favourites of each listener that lie closest."""
    setting, points = draft.setting(end), draft.stage.points
    own = [
        each.favourites[best(points[each.favourites] @ setting.direction, _FAVOURITES)]
        for each in draft.audience.members
    ]
    return distinct(np.concatenate([setting.candidates(), *own])) if own else setting.candidates()


def _from_the_map(draft: Draft, end: End) -> Ints:
    songs = draft.roomiest(np.arange(len(draft.stage)), end)
    fine_map = Space(draft.stage, None, draft.stage.points)
    return fine_map.nearest(draft.setting(end).direction, _FROM_THE_MAP, songs)
