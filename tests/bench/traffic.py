"""Steady scrobbles, one a record, by which stored listeners carry on with music that they know."""

import asyncio
import time
from contextlib import asynccontextmanager

import polars as pl
from aiokafka import AIOKafkaProducer

from tests.bench.apart import apart
from tests.bench.backlog import SONG_SECONDS, records_of

RATE = 1000
_TICK_SECONDS = 0.01


def carrying_on(stage, count):
    """`count` new listens, by the listeners in turn. Each call goes on where the last one ended."""
    listeners = stage.listeners
    rounds = -(-count // len(listeners))
    first, stage.rounds = stage.rounds + 1, stage.rounds + rounds
    songs = stage.listens.group_by("user").agg(pl.col("artist", "track").tail(rounds))
    turns = pl.DataFrame({"turn": range(first, first + rounds)})
    return (
        turns.join(listeners.join(songs.collect(), "user", maintain_order="left"), how="cross")
        .head(count)
        .select(
            "user",
            (pl.col("last") + pl.col("turn") * SONG_SECONDS).alias("listened_at"),
            pl.col("artist", "track").list.get(pl.col("turn") % pl.col("track").list.len()),
        )
    )


def scrobbling(segue, listens, rate=RATE):
    """For a `with` block. Its outcome has the listens `sent`, and the `rate` that was reached."""
    return apart(_send, segue.settings.kafka, segue.topic("scrobbles"), records_of(listens), rate)


@asynccontextmanager
async def _send(servers, topic, records, rate):
    outcome, sent = {}, []
    async with AIOKafkaProducer(bootstrap_servers=servers) as producer:
        began = time.perf_counter()

        async def keep_pace():
            while len(sent) < len(records):
                for key, value in records[len(sent) : int((time.perf_counter() - began) * rate)]:
                    sent.append(await producer.send(topic, value, key))
                await asyncio.sleep(_TICK_SECONDS)

        task = asyncio.create_task(keep_pace())
        yield outcome
        task.cancel()
        outcome |= {"sent": len(sent), "rate": len(sent) / (time.perf_counter() - began)}
        await asyncio.gather(*sent)
