"""Logging for services."""

import logging

_QUIET_SECONDS = 10


class _OnceInAWhile(logging.Filter):
    """Without a broker, Kafka's clients log the same error a hundred times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        line = record.pathname, record.lineno
        if record.created - self._last.get(line, 0) < _QUIET_SECONDS:
            return False
        self._last[line] = record.created
        return True


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_OnceInAWhile())
    logging.basicConfig(
        format="%(asctime)s %(levelname)s %(name)s: %(message)s", handlers=[handler]
    )
    logging.getLogger("segue").setLevel(logging.INFO)
