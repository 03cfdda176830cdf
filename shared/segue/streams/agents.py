"""Runs a service as a Faust agent, without losing records to Faust's way with errors."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any, TypeVar, cast

import faust
from pydantic import ValidationError

from segue.contracts.fields import Message
from segue.contracts.scrobbles import Rejection
from segue.streams import metrics
from segue.streams.freshness import oldest_cause, timed_batch
from segue.streams.kafka import HEARTBEAT_SECONDS, SESSION_SECONDS, Kafka
from segue.streams.offsets import Offsets
from segue.streams.service import Record, Service
from segue.streams.stopping import PARTING_SECONDS, end

M = TypeVar("M", bound=Message)

# Changes that come this close together are handled as one.
_GATHER_SECONDS = 0.2
_GATHER_RECORDS = 2000
# Under steady traffic an agent rests between rounds, which lets repeated changes gather: ten
# times as long as it worked, within these bounds. Nothing that it derives is urgent.
_LEAST_REST, _LONGEST_REST = 0.5, 5


async def run_agent(
    service: Service,
    kind: type[M],
    handle: Callable[[list[M]], Awaitable[None]],
    *,
    on_gain: Callable[[], Awaitable[None]] | None = None,
) -> None:
    """Feeds the service's topic to `handle`, which must bear seeing a record again."""
    app = _app(service)
    gained = asyncio.Event()
    finished: dict[Any, int] = {}  # the offset to commit, for each partition that this copy holds

    async def process(records: list[Record]) -> None:
        messages, rejected = [], []
        for record in records:
            try:
                messages.append(kind.model_validate_json(record.value or b""))
            except ValidationError as error:
                rejected.append((record, Rejection.of(error, record.value or b"")))
        await handle(messages)
        await service.set_aside(rejected)

    async def agent(stream: Any) -> None:
        rested = 0.0
        async for events in stream.take_events(_GATHER_RECORDS, within=_GATHER_SECONDS):
            try:
                await asyncio.sleep(0 if len(events) == _GATHER_RECORDS else rested - monotonic())
                began = monotonic()
                records = [_record_of(event.message) for event in events]
                with timed_batch(oldest_cause(records)):
                    await service.health.through_outages(partial(process, records))
                metrics.RECORDS.inc(len(events))
                finished.update({it.message.tp: it.message.offset + 1 for it in events})
                rest = min(max(10 * (monotonic() - began), _LEAST_REST), _LONGEST_REST)
                rested = monotonic() + rest
            # Faust commits a batch however its agent ends, unless the process ends first.
            except asyncio.CancelledError:
                end(app.crash_reason or RuntimeError("Faust has cancelled its agent"))
            except Exception as error:
                end(error)

    async def on_revoked(*_: Any, **__: Any) -> None:
        service.health.is_active = False

    async def on_assigned(*arguments: Any, **_: Any) -> None:
        _, assigned = arguments
        service.health.assigned(assigned)
        for lost in finished.keys() - assigned:
            del finished[lost]
        if assigned:
            gained.set()

    async def commit() -> None:
        if finished:
            # Another copy may have come further meanwhile.
            async with Offsets.open(service.settings) as offsets:
                done = await offsets.finished(service.name, list(finished))
            if ahead := {each: at for each, at in finished.items() if at > done.get(each, at)}:
                await cast(Any, app.consumer)._commit(ahead)

    async def leave_group() -> None:
        thread = cast(Any, app.consumer)._thread
        await thread.call_thread(thread._ensure_consumer()._coordinator.close)

    async def reload() -> None:
        while await gained.wait():
            gained.clear()
            # Faust takes a commit that a rebalance has refused for done, and never repeats it.
            await service.health.through_outages(commit)
            if on_gain:
                await service.health.through_outages(on_gain)

    # Raw bytes, since Faust skips what it cannot decode.
    topic = app.topic(
        *service.namespace.inputs(service.name), key_serializer="raw", value_serializer="raw"
    )
    app.agent(topic, name=service.name)(agent)
    app.on_partitions_assigned.connect(on_assigned)
    app.on_partitions_revoked.connect(on_revoked)

    async def work() -> None:
        await app.start()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(reload())
            await app.wait_until_stopped()
            raise RuntimeError("Faust has stopped") from app.crash_reason

    try:
        await asyncio.shield(work())
    except asyncio.CancelledError:
        # Faust's own stop waits for the agent, even in an outage, and then commits its batch.
        for step in (commit, leave_group):
            with suppress(Exception):  # then the successor waits a little, or reads again
                await asyncio.wait_for(step(), PARTING_SECONDS)
        end()


def _record_of(message: Any) -> Record:
    where = message.topic, message.partition, message.offset
    return Record(*where, round(1000 * message.timestamp), message.value, message.headers)


def _app(service: Service) -> faust.App:
    service.settings.home.mkdir(0o700, parents=True, exist_ok=True)  # Faust needs it to exist
    return faust.App(
        service.namespace.group(service.name),
        broker=[f"kafka://{server.strip()}" for server in service.kafka.servers.split(",")],
        broker_credentials=_credentials(service.kafka),
        datadir=service.settings.home / "faust",
        web_enabled=False,
        topic_disable_leader=True,
        topic_allow_declare=False,
        consumer_auto_offset_reset="earliest",
        broker_session_timeout=SESSION_SECONDS,
        broker_rebalance_timeout=SESSION_SECONDS,
        broker_heartbeat_interval=HEARTBEAT_SECONDS,
        broker_commit_interval=0.2,
    )


def _credentials(kafka: Kafka) -> Any:
    security = kafka.security
    if "SASL" not in security.kafka_protocol:
        return kafka.tls
    return faust.SASLCredentials(
        username=security.kafka_username,
        password=security.kafka_password,
        mechanism=security.kafka_sasl_mechanism,
        ssl_context=kafka.tls,
    )
