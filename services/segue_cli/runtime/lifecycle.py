"""`segue up` and `segue down`."""

import asyncio
import os
import secrets
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import psutil
from filelock import BaseFileLock, FileLock

from segue.contracts.topics import SERVICES
from segue.errors import SegueError, Unavailable
from segue.security import Security
from segue.settings import Instance, Settings
from segue_cli.runtime.ports import LOOPBACK, choose_block, ports_from, require_free
from segue_cli.runtime.processes import READY_SECONDS, SUPERVISOR, running, wait_until_ready
from segue_cli.runtime.supervision import raise_if_crashed, supervise
from segue_cli.terminal import working

_STOP_SECONDS = 60


def start(settings: Settings) -> bool:
    """Returns once all is ready; False if it ran already. A failure leaves nothing running."""
    with _lock(settings):
        if _is_supervised(settings):
            wait_until_ready(settings)
            return False
        stop(settings)
        try:
            _launch(settings.as_last_started(), SERVICES)
            _wait_for_services(settings)
        except BaseException:
            stop(settings)
            raise
    return True


@contextmanager
def servers_alone(settings: Settings) -> Iterator[None]:
    """Runs the servers that `segue up` would, without the services. The topics then exist."""
    if running(settings):
        raise SegueError("Stop the instance first, with `segue down`.")
    settings = settings.as_last_started()
    if settings.kafka_servers and settings.redis_url:
        asyncio.run(_check_servers(settings, kafka=True, redis=True))
        yield
        return
    with _lock(settings), stopping(settings):
        _launch(settings, ())
        _wait_for_servers(settings)
        yield


def stop(settings: Settings) -> bool:
    """False where nothing was running."""
    found = running(settings)
    # The supervisor stops its processes in order. Without one, each is told.
    told = [process for name, process in found if name == SUPERVISOR]
    for process in told or [process for _, process in found]:
        with suppress(psutil.NoSuchProcess):
            process.terminate()
    give_up = time.monotonic() + _STOP_SECONDS
    while left := running(settings):
        for _, process in left if time.monotonic() > give_up else []:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        time.sleep(0.1)
    return bool(found)


@contextmanager
def stopping(settings: Settings) -> Iterator[None]:
    """Stops the instance when the block ends, or this process is told to."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit())
    try:
        yield
    finally:
        stop(settings)


def attend(settings: Settings) -> None:
    """Stays in the foreground until interrupted, or until `segue down`."""
    with stopping(settings), suppress(KeyboardInterrupt):
        while _is_supervised(settings):
            time.sleep(1)


def _is_supervised(settings: Settings) -> bool:
    return SUPERVISOR in dict(running(settings))


def _lock(settings: Settings) -> BaseFileLock:
    os.umask(0o077)  # the home holds a password and listeners' data
    settings.home.mkdir(parents=True, exist_ok=True)
    return FileLock(settings.home / "up.lock")


def _launch(settings: Settings, services: Sequence[str]) -> None:
    from segue_cli.runtime.servers import prepare_kafka, prepare_redis

    # Services would wait for ever for a server whose address is mistyped.
    own = {"kafka": bool(settings.kafka_servers), "redis": bool(settings.redis_url)}
    asyncio.run(_check_servers(settings, **own))
    instance = _plan(settings)
    controller = ["controller"] if "kafka" in instance.servers else []
    http = [] if settings.http_port else ["http"]
    require_free(instance.port, [*instance.servers, *controller, *services, *http])
    settings.instance_file.write_text(instance.model_dump_json(indent=2))

    prepare: dict[str, Callable[[Settings, Instance], list[str]]] = {
        "kafka": prepare_kafka,
        "redis": prepare_redis,
    }
    servers = {name: prepare[name](settings, instance) for name in instance.servers}
    supervise(settings, instance, servers, services)


def _wait_for_services(settings: Settings) -> None:
    with working("Starting Kafka, Redis and the services") as progress:

        def watch(share: float) -> None:
            raise_if_crashed(settings)
            progress(share)

        wait_until_ready(settings, watch)


def _wait_for_servers(settings: Settings) -> None:
    give_up = time.monotonic() + READY_SECONDS
    with working("Starting Kafka and Redis"):
        while time.monotonic() < give_up:
            raise_if_crashed(settings)
            with suppress(Unavailable):
                return asyncio.run(_check_servers(settings, kafka=True, redis=True))
            time.sleep(0.25)
    return asyncio.run(_check_servers(settings, kafka=True, redis=True))


def _plan(settings: Settings) -> Instance:
    earlier = settings.instance() if settings.instance_file.exists() else None
    first = settings.port or (earlier.port if earlier else choose_block())
    password = earlier.redis_password if earlier else secrets.token_hex(24)
    ports = ports_from(first)
    named = {"kafka": settings.kafka_servers, "redis": settings.redis_url}
    # Those of servers that it runs itself would not fit them.
    security = {
        field: getattr(settings, field)
        for field in Security.model_fields
        if named[field.partition("_")[0]]
    }
    return Instance(
        **security,
        port=first,
        redis_password=password,
        servers=[name for name, address in named.items() if not address],
        kafka_servers=settings.kafka_servers or f"{LOOPBACK}:{ports['kafka']}",
        redis_url=settings.redis_url or f"redis://:{password}@{LOOPBACK}:{ports['redis']}/0",
        models_url=settings.models_url,
        http=settings.http_url(settings.http_port or ports["http"]),
    )


async def _check_servers(settings: Settings, kafka: bool, redis: bool) -> None:
    if kafka:
        from segue.streams.topics import ensure_topics

        await ensure_topics(settings)
    if redis:
        from segue.store.database import Database

        async with Database.open(settings):
            pass
