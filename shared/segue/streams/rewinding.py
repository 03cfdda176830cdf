"""Where the services stand in the topics that state is made from, and setting them back."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from aiokafka import TopicPartition
from aiokafka.errors import CoordinatorNotAvailableError

from segue.contracts.backups import Checkpoint
from segue.contracts.topics import SERVICES, SOURCES, Namespace
from segue.errors import SegueError
from segue.streams.kafka import SESSION_SECONDS
from segue.streams.offsets import Offsets

# All that the others consume follows from what these two do.
_SOURCE_READERS = ("centroids", "gateway")


class Rewind(NamedTuple):
    places: dict[TopicPartition, int]
    records: int  # that will be read
    expired: int  # that came after the checkpoint, and that Kafka no longer has
    continues: bool  # whether these are the topics of the checkpoint


async def checkpoint(offsets: Offsets) -> Checkpoint:
    time, places = datetime.now(UTC), await offsets.ends(*SOURCES)
    for service in _SOURCE_READERS:
        done = await offsets.finished(service, _read_by(service, offsets.namespace, places))
        places |= {each: min(places[each], done[each]) for each in done}
    flat = [(*each, offset) for each, offset in places.items()]
    return Checkpoint(time=time, cluster=await offsets.cluster(), offsets=flat)


async def way_back(offsets: Offsets, to: Checkpoint | None = None) -> Rewind:
    """To a checkpoint of these topics, or else to the first offsets."""
    ends = await offsets.ends(*SOURCES)
    firsts = await offsets.firsts(ends)
    noted = {TopicPartition(*where): offset for *where, offset in to.offsets} if to else {}
    fits = all(offset <= ends.get(each, -1) for each, offset in noted.items())
    if not (to and fits and to.cluster == await offsets.cluster()):
        return Rewind(firsts, sum(ends.values()) - sum(firsts.values()), 0, continues=False)
    # A topic that was made anew may have grown past the offset, but only with later records.
    later = ends | await offsets.firsts_since(to.time, ends)
    places = {each: max(firsts[each], min(noted.get(each, 0), later[each])) for each in ends}
    expired = sum(max(0, firsts[each] - noted.get(each, 0)) for each in ends)
    return Rewind(places, sum(ends.values()) - sum(places.values()), expired, continues=True)


async def rewind(offsets: Offsets, places: dict[TopicPartition, int]) -> None:
    """Kafka refuses this while a service runs."""
    for service in _SOURCE_READERS:
        own = _read_by(service, offsets.namespace, places)
        async with offsets.kafka.consumer(group_id=offsets.namespace.group(service)) as consumer:
            consumer.assign(own)
            await consumer.commit({each: places[each] for each in own})


async def require_stopped(offsets: Offsets) -> None:
    """A killed service counts as running until its session has timed out."""
    running = list(SERVICES)
    for _ in range(4 * (SESSION_SECONDS + 4)):
        with suppress(CoordinatorNotAvailableError):
            if not (running := [each for each in SERVICES if await offsets.is_running(each)]):
                return
        await asyncio.sleep(0.25)
    raise SegueError(f"Stop every service first. These still run: {', '.join(running)}.")


def _read_by(
    service: str, namespace: Namespace, partitions: Iterable[TopicPartition]
) -> list[TopicPartition]:
    return [each for each in partitions if each.topic in namespace.inputs(service)]
