"""The errors that only HTTP has, and every error's status."""

from segue import errors
from segue.errors import SegueError


class Unauthorized(SegueError):
    code = "unauthorized"


class Forbidden(SegueError):
    code = "forbidden"


class NotFound(SegueError):
    code = "not_found"


class TooLarge(SegueError):
    code = "too_large"


class RateLimited(SegueError):
    code = "rate_limited"


_STATUSES: dict[int, tuple[type[SegueError], ...]] = {
    400: (errors.BadRequest,),
    401: (Unauthorized,),
    403: (Forbidden,),
    404: (NotFound, errors.UnknownUser, errors.UnknownSong, errors.UnknownModel),
    413: (TooLarge,),
    429: (RateLimited,),
    503: (errors.Unavailable, errors.DeadlineExceeded),
}


def status_of(error: SegueError) -> int:
    """An error that is not listed is a sound request which the data cannot answer."""
    if error.code == SegueError.code:
        return 500
    return next((status for status, kinds in _STATUSES.items() if isinstance(error, kinds)), 409)


def message_of(error: SegueError) -> str:
    """An outage's own message names servers and files, which are no business of callers."""
    if status_of(error) == 503:
        return "Segue cannot do this just now. Keep what you sent, and try again later."
    return str(error)
