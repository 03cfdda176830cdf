"""The async client that other Python services use. It needs only the plain install."""

import time
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import groupby
from operator import attrgetter
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import to_json

from segue.contracts.edits import Edit, Shown
from segue.contracts.fields import explain
from segue.contracts.music import Music, Song
from segue.contracts.playlists import MakePlaylist, Playlist, SavedProgrammes, ShowProgrammes
from segue.contracts.portrait import Portrait, ShowPortrait
from segue.contracts.replies import History, Item, Preferences, Recommendations, Success, Trained
from segue.contracts.requests import (
    DEFAULT_DEADLINE,
    Recommend,
    Request,
    ShowHistory,
    ShowPreferences,
    Train,
    UseModel,
)
from segue.contracts.scrobbles import Scrobble, rejection_of, to_records
from segue.contracts.topics import Topic
from segue.errors import BadRequest
from segue.streams.connection import Connection
from segue.streams.offsets import Offsets

S = TypeVar("S", bound=Success)


class Client(Connection):
    """Use it as `async with Client() as segue`. One client serves any number of tasks.

    Every call takes `timeout` in seconds, and raises only subclasses of `SegueError`.
    """

    async def scrobble(
        self, scrobbles: Iterable[Scrobble], *, timeout: float = DEFAULT_DEADLINE
    ) -> None:
        """Returns once Kafka has them. Sending a listen twice does no harm.

        Where one is too large or lies in the future, it raises `BadRequest` and sends none.
        """
        scrobbles, now = list(scrobbles), int(time.time())
        for place, scrobble in enumerate(scrobbles):
            if rejection := rejection_of(scrobble, now):
                raise BadRequest(f"Scrobble {place}: {rejection.detail}")
        user = attrgetter("user")
        records = [
            (name, record)
            for name, own in groupby(sorted(scrobbles, key=user), user)
            for record in to_records(list(own))
        ]
        await self.send(Topic.SCROBBLES, records, timeout=timeout)

    async def edit(
        self, edit: Edit, *, wait: bool = False, timeout: float = DEFAULT_DEADLINE
    ) -> None:
        """Returns once Kafka has it or, with `wait`, once it counts in every answer."""
        record = edit.user or "", to_json(edit, exclude_none=True)
        await self.send(Topic.EDITS, [record], timeout=timeout)
        if wait:
            who = "Kafka has the edit, but the centroids service"
            async with self._within(timeout, who), Offsets.open(self._settings) as offsets:
                await offsets.wait_for("centroids")

    async def recommend(
        self,
        user: str | None = None,
        *,
        like: Sequence[Music] = (),
        mark_shown: bool = False,
        timeout: float = DEFAULT_DEADLINE,
        **options: Any,
    ) -> Recommendations:
        """`options` are the other fields of `Recommend`, such as `count`.

        `mark_shown` reports the list as shown to `user`, and waits until that counts.
        """
        if mark_shown and user is None:
            raise BadRequest("mark_shown needs a `user`")
        fields = {"user": user, "like": like, **options}
        reply = await self._ask(Topic.REQUESTS, Recommend, fields, Recommendations, timeout)
        if mark_shown and user:
            await self._mark_shown([user], reply.items, timeout)
        return reply

    async def playlist(
        self, *, mark_shown: bool | None = None, timeout: float = DEFAULT_DEADLINE, **fields: Any
    ) -> Playlist:
        """`fields` are those of `MakePlaylist`, such as `seed`, `user` and `count`.

        The method radio reports its list as shown, so that the next request gets another
        programme. `mark_shown` turns that off, or on for another method.
        """
        reply = await self._ask(Topic.REQUESTS, MakePlaylist, fields, Playlist, timeout)
        if reply.method == "radio" if mark_shown is None else mark_shown:
            await self._mark_shown(MakePlaylist(**fields).users, reply.items, timeout)
        return reply

    async def _mark_shown(self, users: list[str], items: Sequence[Item], timeout: float) -> None:
        songs = [Song(artist=item.artist, track=item.track) for item in items]
        for user in users:
            await self.edit(Shown(user=user, items=songs), wait=user == users[-1], timeout=timeout)

    async def programmes(
        self, user: str | None = None, *, timeout: float = DEFAULT_DEADLINE, **page: int
    ) -> SavedProgrammes:
        """A listener's saved playlists, or the operator's. `page` takes `count` and `offset`."""
        fields = {"user": user, **page}
        return await self._ask(Topic.REQUESTS, ShowProgrammes, fields, SavedProgrammes, timeout)

    async def history(self, user: str, *, timeout: float = DEFAULT_DEADLINE) -> History:
        return await self._ask(Topic.REQUESTS, ShowHistory, {"user": user}, History, timeout)

    async def portrait(self, user: str, *, timeout: float = DEFAULT_DEADLINE) -> Portrait:
        """What the charts of the listener's page are drawn from."""
        return await self._ask(Topic.REQUESTS, ShowPortrait, {"user": user}, Portrait, timeout)

    async def preferences(
        self, user: str, *, timeout: float = DEFAULT_DEADLINE, **page: int
    ) -> Preferences:
        """`page` takes `count` and `offset`."""
        fields = {"user": user, **page}
        return await self._ask(Topic.REQUESTS, ShowPreferences, fields, Preferences, timeout)

    async def train(self, *, only_if_due: bool = False, timeout: float = 3600) -> Trained:
        """Returns once the new model serves."""
        return await self._ask(
            Topic.TRAINING, Train, {"only_if_due": only_if_due}, Trained, timeout
        )

    async def use_model(self, model: str, *, timeout: float = 3600) -> Trained:
        """Returns once that model, which the instance has kept, serves."""
        return await self._ask(Topic.TRAINING, UseModel, {"model": model}, Trained, timeout)

    async def _ask(
        self,
        topic: Topic,
        kind: type[Request],
        fields: dict[str, Any],
        answer: type[S],
        timeout: float,
    ) -> S:
        try:
            request = kind(deadline=datetime.now(UTC) + timedelta(seconds=timeout), **fields)
        except ValidationError as error:
            raise BadRequest(explain(error)) from None
        return answer.model_validate(await self.forward(topic, request, timeout=timeout))
