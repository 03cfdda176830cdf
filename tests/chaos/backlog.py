"""A backlog far larger than the memory that the centroids service is allowed."""

import asyncio
import json

from aiokafka import AIOKafkaProducer

from tests.chaos.scene import frozen

MEMORY = 600 << 20
BACKLOG = 5 * MEMORY
_FRESH_EVERY = 100


async def backlog(scene):
    """It repeats a few listens, so that the checker can hold them, with new ones in between."""
    segue, traffic, process = scene.segue, scene.traffic, await scene.process("centroids")
    traffic.note(filler := traffic.take(500))
    value = json.dumps(filler).encode()
    # The better it is compressed, the more one fetch brings.
    options = {"compression_type": "zstd", "max_batch_size": 900_000}
    with frozen(process):
        async with AIOKafkaProducer(bootstrap_servers=segue.settings.kafka, **options) as producer:
            for _ in range(BACKLOG // len(value) // _FRESH_EVERY + 1):
                fresh = traffic.take(1)
                values = [value] * _FRESH_EVERY + [json.dumps(fresh).encode()]
                partition = scene.random.randrange(segue.settings.partitions)
                topic = segue.topic("scrobbles")
                sent = [await producer.send(topic, it, partition=partition) for it in values]
                await asyncio.gather(*sent)
                traffic.note(fresh)

    peak, draining = 0, asyncio.create_task(scene.run("status", "--wait"))
    while not draining.done():
        peak = max(peak, process.memory_info().rss)
        assert peak < MEMORY, f"the centroids service took {peak >> 20} MB"
        await asyncio.sleep(0.05)
    await draining
    scene.notes |= {"backlog MB": BACKLOG >> 20, "peak MB": peak >> 20}
