"""Loving and hating recordings. ListenBrainz names them by id, and Segue by their names."""

from functools import cached_property
from typing import Annotated, Literal
from uuid import UUID

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict

from segue.catalogue.spellings import Spelling
from segue.contracts.edits import ClearRating, Dislike, Love
from segue.contracts.scrobbles import MAX_BYTES_A_SCROBBLE, Scrobble
from segue.errors import BadRequest
from segue.history.listens import listener_id
from segue.privacy.ratings import as_recordings, feedback_in_force, msid, with_score
from segue.store.store import Store
from segue_gateway.backend import PATIENCE_SECONDS, backend_of
from segue_gateway.bodies import read_as
from segue_gateway.callers import Caller
from segue_gateway.listenbrainz.listens import MAX_COUNT, USUAL_COUNT, Listener, Whole
from segue_gateway.listenbrainz.submission import OK
from segue_gateway.refusals import NotFound
from segue_gateway.schemas import reply, takes

router = APIRouter(prefix="/feedback")

_EDITS: dict[int, type[Love | Dislike | ClearRating]] = {1: Love, -1: Dislike, 0: ClearRating}


class RecordingFeedback(BaseModel):
    model_config = ConfigDict(extra="forbid")

    recording_mbid: UUID | None = None
    recording_msid: UUID | None = None
    score: Literal[1, -1, 0]

    @cached_property
    def ids(self) -> set[str]:
        return {str(each) for each in (self.recording_mbid, self.recording_msid) if each}

    def means(self, song: Spelling | Scrobble) -> bool:
        return (song.track_mbid or "").lower() in self.ids or (
            self.recording_msid is not None and msid(song.artist, song.track) in self.ids
        )


@router.post("/recording-feedback", openapi_extra=takes("RecordingFeedback", RecordingFeedback))
async def recording_feedback(request: Request, caller: Caller) -> Response:
    """For a recording that the listener has played or rated, or is playing."""
    said = await read_as(RecordingFeedback, request, caller, MAX_BYTES_A_SCROBBLE)
    if not said.ids:
        raise BadRequest("Name a recording_mbid or a recording_msid.")
    backend = backend_of(request)
    if not (song := await backend.look_twice(lambda: _find(backend.store, caller.user, said))):
        raise NotFound("None of your listens has this id, so Segue cannot tell which song it is.")
    edit = _EDITS[said.score](user=caller.user, artist=song.artist, track=song.track)
    await backend.client.edit(edit, timeout=PATIENCE_SECONDS)
    return reply(OK)


@router.get("/user/{user:path}/get-feedback")
async def get_feedback(
    request: Request,
    name: Listener,
    score: Annotated[int, Query(ge=-1, le=1)] = 0,
    count: Whole = USUAL_COUNT,
    offset: Whole = 0,
) -> Response:
    """Newest first. Five stars are a love, and one star is a hate."""
    store = backend_of(request).store
    rated = with_score(await feedback_in_force(store, name), score or None)
    page = await as_recordings(store, name, rated[offset:][: min(count, MAX_COUNT)])
    return reply(
        {"feedback": page, "count": len(page), "total_count": len(rated), "offset": offset}
    )


async def _find(store: Store, user: str, said: RecordingFeedback) -> Spelling | Scrobble | None:
    """Only in the listener's own data: an answer must not tell what others have played."""
    if (playing := await store.playing.get(user)) and said.means(playing):
        return playing
    feedback = await store.feedback.read(listener_id(user), shown=False)
    listens = await store.diaries.between(user)
    ids = np.append(listens.spelling[::-1], feedback.spelling)
    if said.recording_msid:
        named = ids >> 32 == said.recording_msid.int & 0xFFFFFFFF
        ids = np.append(ids[named], ids) if said.recording_mbid else ids[named]
    # Newest first and in growing portions, since what is rated was mostly just played.
    ordered, first, size = list(dict.fromkeys(ids.tolist())), 0, 50
    while some := ordered[first : first + size]:
        names = await store.spellings.read(some)
        if song := next(filter(said.means, map(names.__getitem__, some)), None):
            return song
        first, size = first + size, min(4 * size, 5000)
    return None
