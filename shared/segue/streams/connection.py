"""A caller's way to the services: it publishes records, and matches replies to requests."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, Self
from uuid import uuid4

from aiokafka import AIOKafkaConsumer, TopicPartition
from pydantic_core import from_json, to_json

from segue.contracts.requests import DEFAULT_DEADLINE, Request
from segue.contracts.topics import Namespace, Topic
from segue.errors import DeadlineExceeded, error_for
from segue.settings import Settings
from segue.streams.kafka import Kafka


class Connection:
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
            topic = self._namespace.topic(Topic.REPLIES)
            numbers = self._cluster.partitions_for_topic(topic)
            async with AsyncExitStack() as stack:  # or each try in an outage would leave one open
                consumer = await stack.enter_async_context(self._kafka.consumer())
                consumer.assign([TopicPartition(topic, number) for number in numbers])
                await consumer.seek_to_end()
                await self._stack.enter_async_context(stack.pop_all())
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
