"""A service's log: one JSON object a line, which names no listener, music or password."""

import asyncio
import json
import logging
import sys
import threading
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from pythonjsonlogger.json import JsonFormatter

from segue.errors import SegueError, Unavailable
from segue.streams.discretion import discreet, trace, without_credentials

log = logging.getLogger("segue")

_QUIET_SECONDS = 10
_FIELDS = ("time", "level", "service", "logger", "message", "exception")


def start_logging(service: str) -> None:
    """Takes in libraries' logs, warnings, and exceptions that nobody catches."""
    handler = logging.StreamHandler()
    handler.addFilter(_OnceInAWhile())
    handler.setFormatter(_Lines(service, for_a_person=sys.stderr.isatty()))
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
    sys.excepthook = lambda _, error, __: log_crash(error)
    threading.excepthook = lambda it: log.error("A thread failed", exc_info=it.exc_value)
    sys.unraisablehook = lambda it: log.error("An exception was ignored", exc_info=it.exc_value)


def log_loop_error(_: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """The event loop's own handler would quote the failed task's arguments and result."""
    summary = context["message"].partition("(")[0]
    logging.getLogger("asyncio").error("%s", summary, exc_info=context.get("exception"))


def log_crash(error: BaseException) -> None:
    while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
        error = error.exceptions[0]
    if type(error) in (SegueError, Unavailable):  # its message says what to do
        log.critical("%s", str(error))
    else:
        log.critical("Stopped by %s", error, exc_info=error)


def readable(line: str) -> str:
    """A line of a log as a person would have it. One that is not Segue's stays as it is."""
    try:
        fields = json.loads(line)
        head = "{time} {level}: {message}".format(**fields)
    except (ValueError, TypeError, KeyError):
        return line
    rest = [f" {name}={value}" for name, value in fields.items() if name not in _FIELDS]
    return "\n".join(filter(None, ["".join([head, *rest]), fields.get("exception")]))


class _Lines(JsonFormatter):
    def __init__(self, service: str, for_a_person: bool) -> None:
        super().__init__()
        self._service, self._for_a_person = service, for_a_person

    def format(self, record: logging.LogRecord) -> str:
        if isinstance(record.args, tuple):
            record.args = tuple(map(discreet, record.args))
        line = super().format(record)
        return readable(line) if self._for_a_person else line

    def formatException(self, ei: Any) -> str:
        return trace(ei[1]) if ei[1] else ""

    def add_fields(
        self, log_data: dict[str, Any], record: logging.LogRecord, message_dict: dict[str, Any]
    ) -> None:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        log_data.update(time=time, level=record.levelname.lower(), service=self._service)
        log_data.update(logger=record.name, message=None)
        super().add_fields(log_data, record, message_dict)
        log_data["message"] = without_credentials(record.message.strip())
        if exception := log_data.pop("exc_info", None):
            log_data["exception"] = without_credentials(exception)
        # Libraries add fields of their own, and nothing says what those hold.
        if record.name != log.name:
            for name in log_data.keys() - {*_FIELDS, "suppressed"}:
                del log_data[name]


class _OnceInAWhile(logging.Filter):
    """Without a broker, Kafka's clients log the same error a hundred times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[object, float] = {}
        self._suppressed = Counter[object]()

    def filter(self, record: logging.LogRecord) -> bool:
        # Python's warnings all come from one line, and each comes once.
        if record.levelno not in (logging.WARNING, logging.ERROR) or record.name == "py.warnings":
            return True
        line = record.pathname, record.lineno, record.exc_info and record.exc_info[0]
        if record.created - self._last.get(line, 0) < _QUIET_SECONDS:
            self._suppressed[line] += 1
            return False
        self._last[line] = record.created
        if count := self._suppressed.pop(line, 0):
            record.suppressed = count
        return True
