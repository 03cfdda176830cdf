"""A plain Kafka client that asks one question at a time, of Segue and of the echo alike."""

import asyncio
import gc
import json
import time
from contextlib import asynccontextmanager
from uuid import uuid4

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition

_PATIENCE_SECONDS = 30


class Caller:
    def __init__(self, segue, producer, consumer):
        self._segue = segue
        self._producer = producer
        self._consumer = consumer

    @classmethod
    @asynccontextmanager
    async def open(cls, segue):
        servers = {"bootstrap_servers": segue.settings.kafka}
        consumer = AIOKafkaConsumer(**servers)
        async with consumer, AIOKafkaProducer(**servers, linger_ms=0) as producer:
            consumer.assign([TopicPartition(segue.topic("replies"), 0)])
            await consumer.seek_to_end()
            gc.freeze()  # or this process's pauses would count as the other side's
            yield cls(segue, producer, consumer)

    async def ask(self, request, topic=None):
        """The reply, and the seconds until its bytes had come. Raises TimeoutError."""
        correlation = ("correlation_id", uuid4().bytes)
        headers = [("reply_to", self._segue.topic("replies").encode()), correlation]
        value, topic = json.dumps(request).encode(), topic or self._segue.topic("requests")
        async with asyncio.timeout(_PATIENCE_SECONDS):
            began = time.perf_counter()
            await self._producer.send(topic, value, headers=headers)
            while correlation not in (record := await self._consumer.getone()).headers:
                pass
            seconds = time.perf_counter() - began
        return json.loads(record.value), seconds

    async def echo(self, topic, request):
        reply, seconds = await self.ask(request, topic)
        assert reply == request
        return seconds

    async def scrobble(self, listen):
        value, key = json.dumps(listen).encode(), listen["user"].encode()
        await self._producer.send_and_wait(self._segue.topic("scrobbles"), value, key)


def recommend(user):
    return {"type": "recommend", "user": user, "count": 20}


def artists_in(reply):
    return [item["artist"] for item in reply["items"]]
