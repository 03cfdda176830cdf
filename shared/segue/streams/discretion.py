"""What a log may say of an error. Python's own messages quote the data that they failed on."""

import re
import traceback
from collections.abc import Iterator

from aiokafka.errors import KafkaError

from segue.errors import HeldBack, SegueError, TooLittleData, Unavailable

# These are about machines and models.
_QUOTABLE = (Unavailable, HeldBack, TooLittleData, KafkaError, OSError, MemoryError, ImportError)
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


def discreet(value: object) -> object:
    """Of an error that may quote data, only its type."""
    if isinstance(value, BaseException) and not _is_quotable(value):
        return type(value).__name__
    return value


def trace(error: BaseException) -> str:
    """Like Python's traceback, causes first."""
    return "\n".join(_lines(error, set()))


def without_credentials(text: str) -> str:
    """Takes the user and password out of every URL."""
    return _CREDENTIALS.sub("", text)


def _is_quotable(error: BaseException) -> bool:
    return isinstance(error, _QUOTABLE) or type(error) is SegueError


def _lines(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    for earlier in (cause, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())):
        if earlier is not None and id(earlier) not in seen:
            yield from _lines(earlier, seen)
    yield "Traceback (most recent call last):"
    yield from map(str.rstrip, traceback.format_tb(error.__traceback__))
    yield type(error).__name__ + (f": {error}" if _is_quotable(error) else "")
