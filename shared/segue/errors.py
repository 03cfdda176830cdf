"""Errors whose message says what to do. Those with a code also travel in replies."""

from typing import ClassVar, Self


class SegueError(Exception):
    code: ClassVar[str] = "internal"


class BadRequest(SegueError):
    code = "bad_request"


class UnknownUser(SegueError):
    code = "unknown_user"

    @classmethod
    def named(cls, user: str) -> Self:
        return cls(
            f'There are no listens of "{user}". Check the name, which is case-sensitive, or '
            "add their history with `segue import`."
        )


class UnknownSong(SegueError):
    code = "unknown_song"


class NoModel(SegueError):
    code = "no_model"

    def __init__(
        self, message: str = "There is no model yet. Import some histories, then run `segue train`."
    ) -> None:
        super().__init__(message)


class OffTheMap(SegueError):
    """The map holds none of the music that a request starts from."""

    code = "off_the_map"


class TooLittleData(SegueError):
    code = "too_little_data"


class HeldBack(SegueError):
    """A model was trained, but the one that serves is better."""

    code = "held_back"


class UnknownModel(SegueError):
    code = "unknown_model"


class Unavailable(SegueError):
    """Something that Segue needs is down or not ready; the same call may work later."""

    code = "unavailable"


class DeadlineExceeded(SegueError):
    code = "deadline_exceeded"


def error_for(code: str, message: str) -> SegueError:
    """The exception that a reply's error stands for."""
    kinds = {kind.code: kind for kind in SegueError.__subclasses__()}
    return kinds.get(code, SegueError)(message)
