"""An instance's ports: one block, chosen once and then kept."""

import os
import random
import socket
from collections.abc import Iterable

from segue.contracts.topics import SERVICES
from segue.errors import SegueError

LOOPBACK = "127.0.0.1"
_BLOCK = ("kafka", "controller", "redis", *SERVICES, "http")
# Below the ports that systems give to outgoing connections.
_CHOICES = range(20_000, 30_000, 16)


def ports_from(first: int) -> dict[str, int]:
    return {name: first + place for place, name in enumerate(_BLOCK)}


def choose_block() -> int:
    for first in random.sample(_CHOICES, len(_CHOICES)):
        if not any(map(_why_busy, ports_from(first).values())):
            return first
    raise SegueError(f"Found no free ports. Name the first of {len(_BLOCK)} in SEGUE_PORT.")


def require_free(first: int, names: Iterable[str]) -> None:
    ports = ports_from(first)
    for name in names:
        if cause := _why_busy(ports[name]):
            raise SegueError(
                f"Port {ports[name]}, which {name} needs, is busy ({cause}). Stop what uses it, "
                f"or name the first of {len(_BLOCK)} free ports in SEGUE_PORT."
            )


def _why_busy(port: int) -> str | None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        return os.strerror(error.errno or 0)
    return None
