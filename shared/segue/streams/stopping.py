"""How a service's process ends."""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import Awaitable
from typing import NoReturn

from segue.streams.logs import log_crash, log_loop_error

log = logging.getLogger("segue")

# For committing and for leaving the group, each. Without a broker neither would end.
PARTING_SECONDS = 2
# Docker kills a container 10 s after it has asked it to stop.
_STOP_SECONDS = 7


async def until_told_to_stop(work: Awaitable[None]) -> NoReturn:
    """Cancels `work` at SIGTERM or SIGINT, and ends the process once it has cleaned up."""
    task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()
    deadline = threading.Timer(_STOP_SECONDS, end)

    def stop(number: signal.Signals) -> None:
        if not deadline.is_alive():  # a second signal must not cut the cleaning up short
            log.info("Stopping", extra={"signal": number.name})
            deadline.start()
            task.cancel()

    loop.set_exception_handler(log_loop_error)
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stop, number)
    await asyncio.wait([task])
    end(None if task.cancelled() else task.exception())


def end(error: BaseException | None = None) -> NoReturn:
    """At once: Python would wait for every thread, and one may be in the midst of a training."""
    if error:
        log_crash(error)
    else:
        log.info("Stopped")
    os._exit(1 if error else 0)
