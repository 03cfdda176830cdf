"""Records of one listen each, and the weekly centroids that they must lead to."""

import asyncio
from collections import defaultdict
from functools import cache

import numpy as np
import polars as pl
from aiokafka import AIOKafkaProducer
from aiokafka.partitioner import DefaultPartitioner

from segue.simulation.listeners import FIRST_MONDAY
from tests.bench.peers.job import WEEK, week_of

SONG_SECONDS = 200
_BATCH_BYTES = 500_000


def interleaved(stage, name, listeners, count, weeks):
    """New listeners, in order of time. Each plays a stretch of the stage's own listens."""
    rng, each = np.random.default_rng(weeks), count // listeners
    songs = stage.listens.select("artist", "track").head(5_000_000).collect()
    songs = songs.join(stage.map, ["artist", "track"], "semi", maintain_order="left")
    rows = rng.integers(len(songs) - each, size=(listeners, 1)) + np.arange(each)
    # No play begins before the one before it has ended, or Segue would take it for a repeat.
    pauses = np.sort(rng.integers(weeks * WEEK - each * SONG_SECONDS, size=rows.shape))
    offsets = pauses + np.arange(each) * SONG_SECONDS
    users = pl.Series([f"{name}-{number:05}" for number in range(listeners)])
    return (
        songs[rows.ravel()]
        .with_columns(
            user=users.gather(np.arange(listeners).repeat(each)),
            listened_at=FIRST_MONDAY + offsets.ravel(),
        )
        .sort("listened_at", "user")
    )


def records_of(listens):
    """Keys and values."""
    value = pl.struct("user", "listened_at", "artist", "track").struct.json_encode()
    return listens.select(key=pl.col("user"), value=value).cast(pl.Binary).rows()


def producer_for(settings):
    return AIOKafkaProducer(bootstrap_servers=settings.kafka, max_batch_size=_BATCH_BYTES)


def pack(producer, records, partitions):
    """Batches by partition. Packed beforehand, a million records are sent in a second or so."""
    numbers, batches = list(range(partitions)), defaultdict(lambda: [producer.create_batch()])
    partition_of = cache(lambda key: DefaultPartitioner()(key, numbers, numbers))
    for key, value in records:
        own = batches[partition_of(key)]
        while own[-1].append(key=key, value=value, timestamp=None) is None:
            own.append(producer.create_batch())
    return batches


async def send(producer, topic, batches):
    async def fill(partition):
        for batch in batches[partition]:
            await (await producer.send_batch(batch, topic, partition=partition))

    await asyncio.gather(*map(fill, batches))


def reference(listens, music_map):
    """`user`, `week`, `plays` and `centroid`: the plain mean of each week's points."""
    placed = listens.join(music_map, ["artist", "track"])
    axes = range(len(music_map["coordinates"][0]))
    means = [pl.col("coordinates").list.get(axis).cast(pl.Float64).mean() for axis in axes]
    return (
        placed.group_by("user", week=week_of(pl.col("listened_at")))
        .agg(pl.len().alias("plays"), *(mean.alias(str(axis)) for axis, mean in enumerate(means)))
        .select("user", "week", "plays", centroid=pl.concat_arr(map(str, axes)))
    )


def assert_same_centroids(found, expected):
    found, expected = (each.sort("user", "week") for each in (found, expected))
    assert len(found) == len(expected) > 0, (len(found), len(expected))
    for column in ("user", "week", "plays"):
        assert (found[column] == expected[column]).all(), column
    points = [np.array(each["centroid"].to_list()) for each in (found, expected)]
    np.testing.assert_allclose(*points, atol=1e-3)
