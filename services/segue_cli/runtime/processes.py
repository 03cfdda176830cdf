"""Finds an instance's processes, and asks whether they are ready."""

import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException

import psutil

from segue.contracts.topics import SERVICES
from segue.errors import Unavailable
from segue.settings import Settings
from segue_cli.reports import ProcessStatus
from segue_cli.runtime.ports import LOOPBACK, ports_from

# In the environment of each process. Unlike a file of process ids, it cannot go stale.
INSTANCE_MARK = "SEGUE_INSTANCE"
SUPERVISOR = "supervisor"
READY_SECONDS = 180


def running(settings: Settings) -> list[tuple[str, psutil.Process]]:
    """With their names. Those that outlived a killed supervisor are found too."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            environment = process.environ()
            if environment.get(INSTANCE_MARK) == str(settings.home):
                found.append((environment.get("SUPERVISOR_PROCESS_NAME", SUPERVISOR), process))
    return found


def describe(settings: Settings) -> list[ProcessStatus]:
    """Empty where no local instance runs."""
    pids = {name: process.pid for name, process in reversed(running(settings))}
    if not pids:
        return []
    instance = settings.instance()
    ports, described = ports_from(instance.port), []
    for name in (*instance.servers, *SERVICES):
        is_service, pid = name in SERVICES, pids.get(name)
        problem = _problem(ports[name], is_service) if pid else "not running"
        metrics = f"http://{LOOPBACK}:{ports[name]}/metrics" if is_service else None
        described.append(
            ProcessStatus(name=name, pid=pid, ready=not problem, metrics=metrics, problem=problem)
        )
    return described


def wait_until_ready(settings: Settings, watch: Callable[[float], None] = lambda _: None) -> None:
    """`watch` is told the share that is ready."""
    give_up = time.monotonic() + READY_SECONDS
    while waiting := [each for each in describe(settings) if not each.ready]:
        watch(1 - len(waiting) / (len(SERVICES) + 2))
        if time.monotonic() > give_up:
            raise Unavailable(
                f"{waiting[0].name} is not ready after {READY_SECONDS} s: {waiting[0].problem} "
                f"The logs are in {settings.home / 'logs'}."
            )
        time.sleep(0.25)


def explain_outage(settings: Settings, error: Unavailable) -> str:
    """Adds what the local instance, if it is the one in use, has to do with it."""
    if not settings.instance_file.exists() or (settings.kafka_servers and settings.redis_url):
        return str(error)
    if not (processes := describe(settings)):
        return f"{error}\nThe local instance is not running. Start it with `segue up --detach`."
    if not (unready := [each.name for each in processes if not each.ready]):
        return str(error)
    return f"{error}\nNot ready: {', '.join(unready)}. The logs are in {settings.home / 'logs'}."


def _problem(port: int, is_service: bool) -> str | None:
    try:
        if not is_service:
            socket.create_connection((LOOPBACK, port), timeout=5).close()
            return None
        with closing(HTTPConnection(LOOPBACK, port, timeout=5)) as connection:
            connection.request("GET", "/readyz")
            reply = connection.getresponse()
            return None if reply.status == 200 else reply.read().decode().strip()
    except (OSError, HTTPException):
        return "not answering"
