"""Hands the processes to supervisord, which starts again any that dies."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from configparser import RawConfigParser

from segue.errors import SegueError
from segue.settings import Instance, Settings
from segue.streams.logs import readable
from segue_cli.runtime.ports import LOOPBACK, ports_from
from segue_cli.runtime.processes import INSTANCE_MARK

_LOG = "logs/supervisor.log"
# -P keeps the home's folders, one of which is called redis, off the module path.
_PYTHON = [sys.executable, "-P", "-m"]


def supervise(
    settings: Settings,
    instance: Instance,
    servers: Mapping[str, list[str]],
    services: Sequence[str],
) -> None:
    """Returns once the supervisor runs in the background."""
    config = RawConfigParser()
    config["supervisord"] = {"logfile": _LOG, "logfile_maxbytes": "5MB", "umask": "077"}
    for name, command in servers.items():
        config[f"program:{name}"] = _program(name, command) | {"priority": "1"}
    for name in services:
        port = f"SEGUE_METRICS_PORT={ports_from(instance.port)[name]}"
        command = [*_PYTHON, "segue_cli", "run", name]
        config[f"program:{name}"] = _program(name, command) | {"environment": port}
    if services:
        # A group stops all at once, and before the servers.
        config["group:services"] = {"programs": ",".join(services), "priority": "2"}
    with (settings.home / "supervisor.conf").open("w") as file:
        config.write(file)
    (settings.home / "logs").mkdir(exist_ok=True)
    (settings.home / _LOG).write_text("")

    chosen = settings.model_dump(exclude_none=True) | {"metrics_host": LOOPBACK}
    chosen.setdefault("http_port", ports_from(instance.port)["http"])
    own = ("SEGUE_", "SUPERVISOR_")
    environment = {k: v for k, v in os.environ.items() if not k.upper().startswith(own)}
    environment |= {f"SEGUE_{name.upper()}": str(value) for name, value in chosen.items()}
    done = subprocess.run(
        [*_PYTHON, "supervisor.supervisord", "-c", "supervisor.conf"],
        cwd=settings.home,
        env=environment | {INSTANCE_MARK: str(settings.home)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise SegueError(f"The supervisor did not start: {done.stderr.strip()}")


def raise_if_crashed(settings: Settings) -> None:
    """For a fresh start, when a process that ends has failed and will fail again."""
    if crash := re.search(r"exited: (\w+)", (settings.home / _LOG).read_text()):
        log = settings.home / "logs" / f"{crash[1]}.log"
        tail = "\n".join(map(readable, log.read_text(errors="replace").splitlines()[-8:]))
        raise SegueError(f"{crash[1]} stopped while starting. The end of {log}:\n{tail}")


def _program(name: str, command: list[str]) -> dict[str, str]:
    return {
        "command": shlex.join(command).replace("%", "%%"),
        "directory": "%(here)s",
        "autorestart": "true",
        "startsecs": "0",
        "stopwaitsecs": "15",
        "redirect_stderr": "true",
        "stdout_logfile": f"logs/{name}.log",
        "stdout_logfile_maxbytes": "5MB",
        "stdout_logfile_backups": "2",
    }
