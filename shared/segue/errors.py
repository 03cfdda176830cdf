"""Errors whose message says what to do. Those with a code also travel in replies."""

from typing import ClassVar


class SegueError(Exception):
    code: ClassVar[str] = "internal"


class BadRequest(SegueError):
    code = "bad_request"


class UnknownUser(SegueError):
    code = "unknown_user"


class UnknownSong(SegueError):
    code = "unknown_song"


class NoModel(SegueError):
    code = "no_model"

    def __init__(
        self, message: str = "There is no model yet. Import some histories, then run `segue train`."
    ) -> None:
        super().__init__(message)


class OffTheMap(SegueError):
    """The listener is known, but the map holds none of their music."""

    code = "off_the_map"


class TooLittleData(SegueError):
    code = "too_little_data"


class Unavailable(SegueError):
    """Something that Segue needs is down or not ready; the same call may work later."""

    code = "unavailable"


class DeadlineExceeded(SegueError):
    code = "deadline_exceeded"


def error_for(code: str, message: str) -> SegueError:
    """The exception that a reply's error stands for."""
    kinds = {kind.code: kind for kind in SegueError.__subclasses__()}
    return kinds.get(code, SegueError)(message)
