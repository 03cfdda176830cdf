"""Configures a lone Kafka broker and a Redis. Paths are relative to the instance's home."""

import os
import subprocess
from collections.abc import Mapping
from uuid import uuid4

from segue.errors import SegueError
from segue.settings import Instance, Settings
from segue.store.database import DURABLE
from segue_cli.runtime.ports import LOOPBACK, ports_from
from segue_cli.runtime.programs import JAVA, REDIS, find_program, kafka_jars


def new_cluster_id() -> str:
    return uuid4().hex[:22]


def prepare_kafka(
    settings: Settings,
    instance: Instance,
    changes: Mapping[str, object] = {},
    cluster_id: str | None = None,
) -> list[str]:
    """Returns the command that runs it. The last two arguments can make it one of several."""
    ports = ports_from(instance.port)
    broker, controller = (f"{LOOPBACK}:{ports[name]}" for name in ("kafka", "controller"))
    properties = {
        "process.roles": "broker,controller",
        "node.id": 1,
        "listeners": f"PLAINTEXT://{broker},CONTROLLER://{controller}",
        "controller.listener.names": "CONTROLLER",
        "controller.quorum.voters": f"1@{controller}",
        "log.dirs": "kafka",
        "log.cleaner.dedupe.buffer.size": 16 << 20,
        # Or an idle controller writes an empty record to disk twice a second.
        "metadata.max.idle.interval.ms": 0,
        "group.initial.rebalance.delay.ms": 0,
        "offsets.topic.num.partitions": 1,
        "offsets.topic.replication.factor": 1,
        "transaction.state.log.replication.factor": 1,
        "transaction.state.log.min.isr": 1,
        **changes,
    }
    lines = (f"{name}={value}\n" for name, value in properties.items())
    (settings.home / "kafka.properties").write_text("".join(lines))

    java = [
        str(find_program(JAVA, settings)),
        # Left to itself, Java fills a young generation that is sized by the machine's memory.
        *("-Xms64m", "-Xmn32m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:-UsePerfData"),
        # On a few cores, the optimising compiler takes more from the services than it saves.
        "-XX:TieredStopAtLevel=1",
        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
        "-Dorg.slf4j.simpleLogger.showDateTime=true",
        "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss",
        *("-cp", os.pathsep.join(map(str, kafka_jars(settings)))),
    ]
    if not (settings.home / "kafka" / "meta.properties").exists():
        tool = [
            "kafka.tools.StorageTool",
            "format",
            "-c",
            "kafka.properties",
            "-t",
            cluster_id or new_cluster_id(),
        ]
        done = subprocess.run(
            [*java, *tool], cwd=settings.home, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise SegueError(f"Kafka could not format its folder:\n{done.stdout}{done.stderr}")
    return [*java, "kafka.Kafka", "kafka.properties"]


def prepare_redis(
    settings: Settings, instance: Instance, changes: Mapping[str, object] = {}
) -> list[str]:
    """Returns the command that runs it."""
    config = {
        "bind": LOOPBACK,
        "port": ports_from(instance.port)["redis"],
        "requirepass": instance.redis_password,
        "dir": "redis",
        "save": '""',
        # Each training ends with a rewrite, and one in mid-import only slows it.
        "auto-aof-rewrite-min-size": "256mb",
        # So that the process keeps the environment by which it is recognised.
        "set-proc-title": "no",
        **DURABLE,
        **changes,
    }
    (settings.home / "redis").mkdir(exist_ok=True)
    lines = (f"{name} {value}\n" for name, value in config.items())
    (settings.home / "redis.conf").write_text("".join(lines))
    return [str(find_program(REDIS, settings)), "redis.conf"]
