"""The serving side of request and reply."""

import asyncio
import logging
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

from aiokafka.errors import KafkaError
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from segue.contracts.fields import explain
from segue.contracts.replies import Failure, Problem, Success
from segue.contracts.requests import DEFAULT_DEADLINE, Request
from segue.contracts.scrobbles import MAX_RECORD_BYTES, Rejection
from segue.contracts.topics import Topic
from segue.errors import BadRequest, SegueError
from segue.streams import metrics
from segue.streams.service import Record, Service

R = TypeVar("R", bound=Request)
log = logging.getLogger("segue")

# The second of each is Spring Kafka's name.
_TOPIC_HEADERS = ("reply_to", "kafka_replyTopic")
_CORRELATION_HEADERS = ("correlation_id", "kafka_correlationId")
_MAX_CORRELATION_BYTES = 1024


@dataclass(frozen=True)
class ReturnAddress:
    topic: str
    partition: int | None
    headers: list[tuple[str, bytes]]

    @classmethod
    def of(cls, record: Record, replies: str) -> Self:
        """Raises BadRequest unless the record names a topic that begins with `replies`."""
        headers = {name: value for name, value in record.headers if value is not None}
        named = next((headers[name] for name in _TOPIC_HEADERS if name in headers), b"")
        topic = named.decode(errors="replace")
        if not (topic.startswith(replies) and re.fullmatch(r"[\w.-]{1,249}", topic, re.ASCII)):
            raise BadRequest(f"The header reply_to must name a topic that begins with {replies}")
        correlation = [(name, headers[name]) for name in _CORRELATION_HEADERS if name in headers]
        if any(len(value) > _MAX_CORRELATION_BYTES for _, value in correlation):
            raise BadRequest(f"A correlation id may have {_MAX_CORRELATION_BYTES} bytes at most")
        partition = headers.get("kafka_replyPartition")
        return cls(topic, None if partition is None else int.from_bytes(partition[:4]), correlation)


class Responder(Generic[R]):
    """Answers each request with a reply or an error, unless its deadline has passed."""

    def __init__(
        self, service: Service, kind: TypeAdapter[R], answer: Callable[[R], Awaitable[Success]]
    ) -> None:
        self._service = service
        self._kind = kind
        self._answer = answer
        self._deliveries: set[asyncio.Task[None]] = set()

    async def handle(self, records: list[Record]) -> None:
        await asyncio.gather(*map(self._respond, records))

    async def _respond(self, record: Record) -> None:
        try:
            address = ReturnAddress.of(record, self._service.namespace.topic(Topic.REPLIES))
        except BadRequest as error:
            await self._set_aside(record, "bad_reply_to", str(error))
            return
        if (reply := await self._reply_to(record)) is None:
            metrics.REQUESTS.labels("expired").inc()
            return
        if len(value := to_json(reply)) > MAX_RECORD_BYTES:
            reply = _failure(SegueError("The answer is too large for one Kafka record."))
            value = to_json(reply)
        metrics.REQUESTS.labels(reply.error.code if isinstance(reply, Failure) else "ok").inc()

        delivery = asyncio.create_task(self._deliver(record, address, value))
        self._deliveries.add(delivery)
        delivery.add_done_callback(self._deliveries.discard)
        # Finding a topic that does not exist takes long, and must not hold up other callers.
        if self._service.producer.client.cluster.partitions_for_topic(address.topic):
            await delivery

    async def _reply_to(self, record: Record) -> Success | Failure | None:
        try:
            request = self._kind.validate_json(record.value or b"")
        except ValidationError as error:
            return _failure(BadRequest(explain(error)))
        sent = record.timestamp / 1000 if record.timestamp > 0 else time.time()
        deadline = request.deadline.timestamp() if request.deadline else sent + DEFAULT_DEADLINE
        metrics.REQUEST_WAIT.observe(max(0, time.time() - sent))
        if time.time() > deadline:
            return None
        try:
            with metrics.REQUEST_SECONDS.labels(request.type).time():
                return await self._answer(request)
        except SegueError as error:
            return _failure(error)
        except Exception:
            where = {"type": request.type, "partition": record.partition, "offset": record.offset}
            log.exception("Failed on a request", extra=where)
            return _failure(SegueError(f"The {self._service.name} failed; its log has the cause."))

    async def _deliver(self, record: Record, address: ReturnAddress, value: bytes) -> None:
        try:
            await self._service.producer.send_and_wait(
                address.topic, value, partition=address.partition, headers=address.headers
            )
        except (KafkaError, AssertionError) as error:  # aiokafka asserts that a partition exists
            await self._set_aside(record, "undeliverable", f"{address.topic}: {error}")

    async def _set_aside(self, record: Record, reason: str, detail: str) -> None:
        await self._service.set_aside([(record, Rejection(reason, detail, record.value or b""))])


def _failure(error: SegueError) -> Failure:
    return Failure(error=Problem(code=error.code, message=str(error)))
