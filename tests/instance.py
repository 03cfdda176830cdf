"""Drives Segue as its users do: by the command, and with a plain Kafka client."""

import asyncio
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener
from uuid import uuid4

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from prometheus_client.parser import text_string_to_metric_families

from segue.settings import Settings

ROOT = Path(__file__).parent.parent
# These say where downloads come from and go to. Other settings must not leak into a test.
_KEPT = ("SEGUE_CACHE", "SEGUE_MAVEN_REPOSITORY", "SEGUE_CONDA_CHANNEL")


def get(url):
    with build_opener(ProxyHandler({})).open(url, timeout=10) as reply:
        return reply.read().decode()


def eventually(check, seconds=60):
    give_up = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < give_up, f"still not so after {seconds} s"
        time.sleep(0.3)
    return result


class Instance:
    def __init__(self, home, command=None, **settings):
        self.command = command or Path(sys.executable).parent / "segue"
        self.home = home
        self.env = {k: v for k, v in os.environ.items() if k in _KEPT or not k.startswith("SEGUE_")}
        self.env |= {f"SEGUE_{k.upper()}": str(v) for k, v in {"home": home, **settings}.items()}
        unset = {"kafka_servers": None, "redis_url": None, "models_url": None, "namespace": "segue"}
        self.settings = Settings(home=home, **unset | settings)

    @contextmanager
    def running(self):
        try:
            self.run("up", "--detach")
            yield self
        finally:
            self.run("down")

    def attempt(self, *arguments):
        return subprocess.run(
            [self.command, *map(str, arguments)],
            env=self.env,
            cwd=self.home.parent,
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def error(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode != 0
        assert "Traceback" not in done.stderr
        return done.stderr

    def settle(self):
        return self.json("status", "--wait")

    def process(self, name):
        return next(each for each in self.json("status")["processes"] if each["name"] == name)

    def metric(self, service, name, **labels):
        families = text_string_to_metric_families(get(self.process(service)["metrics"]))
        samples = [sample for family in families for sample in family.samples]
        return sum(each.value for each in samples if (each.name, each.labels) == (name, labels))

    def topic(self, name):
        return f"{self.settings.namespace}.{name}"

    async def produce(self, topic, values, **options):
        async with AIOKafkaProducer(bootstrap_servers=self.settings.kafka) as producer:
            encoded = [
                v if v is None or isinstance(v, bytes) else json.dumps(v).encode() for v in values
            ]
            # Random keys spread one listener over all partitions.
            sent = [
                await producer.send(self.topic(topic), v, uuid4().bytes, **options) for v in encoded
            ]
            return await asyncio.gather(*sent)

    async def read(self, topic):
        """Everything on a topic of one partition."""
        async with AIOKafkaConsumer(bootstrap_servers=self.settings.kafka) as consumer:
            consumer.assign([partition := TopicPartition(self.topic(topic), 0)])
            await consumer.seek_to_beginning()
            end, records = (await consumer.end_offsets([partition]))[partition], []
            while await consumer.position(partition) < end:
                records += (await consumer.getmany(timeout_ms=1000)).get(partition, [])
            return records

    async def ask(self, request, names=("reply_to", "correlation_id"), topic="replies", extra=()):
        correlation = (names[1], uuid4().bytes)
        headers = [(names[0], self.topic(topic).encode()), correlation, *extra]
        await self.produce("requests", [request], headers=headers)
        async with asyncio.timeout(30):
            while True:
                for record in await self.read(topic):
                    if correlation in record.headers:
                        return json.loads(record.value)
