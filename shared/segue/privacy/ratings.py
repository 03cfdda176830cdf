"""A listener's loved and hated songs, as ListenBrainz lists them, and its ids for them."""

import time
from typing import Any
from uuid import UUID

import numpy as np

from segue.catalogue.credits import mbid
from segue.catalogue.spellings import Spelling, spelling_id
from segue.contracts.edits import DISLIKED, LOVED
from segue.history.feedback import Feedback, Kind
from segue.history.listens import listener_id
from segue.store.store import Store

_SCORES = {LOVED: 1, DISLIKED: -1}


def msid(artist: str, track: str) -> str:
    """A UUID that stands for these names. Its last 32 bits are their `name_hash`."""
    high, low = divmod(spelling_id(Spelling(artist, track)), 1 << 32)
    return str(UUID(int=low << 96 | high, version=4))


async def feedback_in_force(store: Store, user: str) -> Feedback:
    """Newest first."""
    said = await store.feedback.read(listener_id(user), shown=False)
    said = said.in_force(await store.spellings.meanings(said.spelling), time.time())
    return said[np.argsort(-said.appended, kind="stable")]


def with_score(feedback: Feedback, score: int | None = None) -> Feedback:
    """The songs that are loved (1), hated (-1), or either."""
    stars = [each for each, its in _SCORES.items() if score in (None, its)]
    return feedback[(feedback.kind == Kind.SONG_RATING) & np.isin(feedback.value, stars)]


async def as_recordings(store: Store, user: str, rated: Feedback) -> list[dict[str, Any]]:
    """A song has a MusicBrainz id where one of the listener's own listens gave it one."""
    if not len(rated):
        return []
    played = (await store.diaries.between(user)).spelling
    played = np.unique(played[np.isin(played >> 32, rated.spelling >> 32)])
    names = await store.spellings.read([*rated.spelling.tolist(), *played.tolist()])
    mbids = {each >> 32: found for each, it in names.items() if (found := mbid(it.track_mbid))}
    columns = rated.spelling.tolist(), rated.value.tolist(), rated.appended.tolist()
    return [
        {
            "user_id": user,
            "created": appended // 1000,
            "score": _SCORES[stars],
            "recording_msid": msid(names[each].artist, names[each].track),
            "recording_mbid": mbids.get(each >> 32),
            "track_metadata": {"artist_name": names[each].artist, "track_name": names[each].track},
        }
        for each, stars, appended in zip(*columns, strict=True)
    ]
