"""The async client that other Python services use. It needs only the plain install."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta
from itertools import groupby
from operator import attrgetter
from typing import Any, Self, TypeVar
from uuid import uuid4

from aiokafka import AIOKafkaConsumer, TopicPartition
from pydantic import ValidationError
from pydantic_core import from_json, to_json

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
from segue.contracts.topics import Namespace, Topic
from segue.errors import BadRequest, DeadlineExceeded, error_for
from segue.settings import Settings
from segue.streams.kafka import Kafka
from segue.streams.offsets import Offsets

S = TypeVar("S", bound=Success)


class Client:
    """Use it as `async with Client() as segue`. One client serves any number of tasks.

    Every call takes `timeout` in seconds, and raises only subclasses of `SegueError`.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self._settings = settings = settings or Settings.load()
        self._kafka = Kafka(settings)
        self._namespace = Namespace(settings.namespace)
        self._stack = AsyncExitStack()
        self._waiting: dict[bytes, asyncio.Future[bytes]] = {}
        self._listening = False
        self._lock = asyncio.Lock()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack, self._within(DEFAULT_DEADLINE, "Kafka"):
            # Not lz4: at aiokafka's level it takes seven times as long.
            producer = self._kafka.producer(compression_type="snappy", max_batch_size=1 << 19)
            self._producer = await stack.enter_async_context(producer)
            self._cluster = await self._producer.client.fetch_all_metadata()
            self._namespace.check_exists(self._cluster.topics())
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()
        self._listening = False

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

    async def send(
        self,
        topic: Topic,
        records: Iterable[tuple[str, bytes]],
        *,
        timeout: float = DEFAULT_DEADLINE,
    ) -> None:
        """Publishes keys and values that are already encoded."""
        name = self._namespace.topic(topic)
        async with self._within(timeout, "Kafka"):
            sent = [await self._producer.send(name, value, key.encode()) for key, value in records]
            await asyncio.gather(*sent)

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

    async def forward(self, topic: Topic, request: Request, *, timeout: float) -> Any:
        """Asks with a request that is already made, and returns the reply as plain JSON."""
        correlation = uuid4().hex.encode()
        headers = [
            ("reply_to", self._namespace.topic(Topic.REPLIES).encode()),
            ("correlation_id", correlation),
        ]
        self._waiting[correlation] = asyncio.get_running_loop().create_future()
        try:
            who = "The trainer" if topic is Topic.TRAINING else "The recommender"
            async with self._within(timeout, who):
                await self._listen()
                name = self._namespace.topic(topic)
                await self._producer.send_and_wait(name, to_json(request), headers=headers)
                reply = from_json(await self._waiting[correlation])
        finally:
            del self._waiting[correlation]
        if not reply["ok"]:
            raise error_for(reply["error"]["code"], reply["error"]["message"])
        return reply

    async def _listen(self) -> None:
        """Begins to read replies, from the topic's present end, before the first request."""
        async with self._lock:
            if self._listening:
                return
            consumer = await self._stack.enter_async_context(self._kafka.consumer())
            topic = self._namespace.topic(Topic.REPLIES)
            numbers = self._cluster.partitions_for_topic(topic)
            consumer.assign([TopicPartition(topic, number) for number in numbers])
            await consumer.seek_to_end()
            self._stack.callback(asyncio.create_task(self._pass_replies(consumer)).cancel)
            self._listening = True

    async def _pass_replies(self, consumer: AIOKafkaConsumer) -> None:
        async for record in consumer:
            waiting = self._waiting.get(dict(record.headers).get("correlation_id", b""))
            if waiting and not waiting.done():
                waiting.set_result(record.value)

    @asynccontextmanager
    async def _within(self, seconds: float, who: str) -> AsyncIterator[None]:
        try:
            with self._kafka.outages():
                async with asyncio.timeout(seconds):
                    yield
        except TimeoutError:
            raise DeadlineExceeded(
                f"{who} did not answer within {seconds:g} s. See `segue status`."
            ) from None
