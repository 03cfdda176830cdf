"""At SIGTERM a service commits what it has finished, and no more, leaves its group and ends."""

import socket
from contextlib import contextmanager

from redis import Redis

from segue.contracts.topics import SERVICES, Namespace
from segue.streams.kafka import Kafka
from segue.streams.offsets import Offsets
from segue_cli.runtime.processes import running
from tests.builders import scrobble
from tests.copies import copies, stop
from tests.instance import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def frozen(segue, server):
    (process := dict(running(segue.settings))[server]).suspend()
    try:
        yield
    finally:
        process.resume()


async def lags_after_leaving(instance, *services):
    namespace = Namespace(instance.settings.namespace)
    async with Kafka(instance.settings).admin() as admin:
        for service in services:
            (reply,) = await admin.describe_consumer_groups([namespace.group(service)])
            assert not reply.to_object()["groups"][0]["members"], service
    async with Offsets.open(instance.settings) as offsets:
        return {service: await offsets.lag(service) for service in services}


async def test_all_stop_in_the_midst_of_a_training(beside, tmp_path, simulated_file):
    own = beside(auto_train="false", http_port=free_port())
    with copies(own, tmp_path, *SERVICES) as started:
        trainer, centroids, transitions, *_ = started
        own.run("import", simulated_file)
        eventually(lambda: transitions.metric("segue_records_total"))
        order = {"type": "train", "deadline": "2100-01-01T00:00:00Z"}
        await own.produce(
            "training", [order], headers=[("reply_to", own.topic("replies").encode())]
        )
        eventually(lambda: trainer.metric("segue_request_wait_seconds_count"))
        # The second comes while the commit of the first is still holding the next one back.
        for _ in range(2):
            before = centroids.metric("segue_listens_total")
            await own.produce("scrobbles", [scrobble()])
            while centroids.metric("segue_listens_total") == before:
                pass
        stop(*started)
        lags = await lags_after_leaving(own, *SERVICES)
    assert (lags["centroids"], lags["trainer"]) == (0, 1)
    assert not trainer.said("v0")
    assert not [line for each in started for line in each.log() if line["level"] == "critical"]


async def test_outages_are_named_and_keep_nobody_from_stopping(segue, beside, tmp_path):
    own = beside(http_port=free_port())
    services = "centroids", "transitions", "refiner", "gateway"
    with copies(own, tmp_path, *services) as (centroids, transitions, refiner, gateway):
        with Redis.from_url(segue.settings.redis) as redis:
            redis.config_set("maxmemory", 1)
            try:
                await own.produce("scrobbles", [scrobble()])
                eventually(
                    lambda: centroids.metric("segue_outage_retries_total", cause="redis_memory")
                )
                assert centroids.metric("segue_ready") == 0
                stop(centroids)
            finally:
                redis.config_set("maxmemory", 0)

        with frozen(segue, "redis"):
            await own.produce("history-changed", [{"listeners": [1]}])
            assert transitions.metric("segue_server_up", server="redis") == 0
            stop(transitions)
        assert await lags_after_leaving(own, *services[:2]) == {"centroids": 1, "transitions": 1}

        with frozen(segue, "kafka"):
            assert gateway.metric("segue_server_up", server="kafka") == 0
            stop(refiner, gateway)
    segue.settle()
