"""When the trainer runs by itself."""

from pydantic import BaseModel

from segue.history.calendar import DAY

MIN_CHANGES = 1000
CHANGED_SHARE = 0.1
HOUR = 3600
# While more than this share of the waiting changes is fresh, an import is still running.
_SETTLED_SHARE = 0.01


class Totals(BaseModel):
    listens: int = 0
    users: int = 0
    # These two only grow.
    changes: int = 0
    erasures: int = 0


class Attempt(BaseModel):
    """A training that gave a model, or found too little data for one."""

    time: float
    totals: Totals
    succeeded: bool
    # When the model that serves took over, by this attempt or an earlier one.
    serving_since: float | None = None


def is_due(last: Attempt | None, totals: Totals, now: float) -> bool:
    changes = _waiting(last, totals)
    if last is None or not last.succeeded:
        return changes > 0
    age = now - last.time
    return (
        changes >= max(MIN_CHANGES, CHANGED_SHARE * last.totals.listens)
        or (changes > 0 and age >= DAY)
        or (totals.erasures > last.totals.erasures and age >= HOUR)
    )


def has_settled(last: Attempt | None, a_moment_ago: Totals, totals: Totals) -> bool:
    return totals.changes - a_moment_ago.changes <= _SETTLED_SHARE * _waiting(last, totals)


def _waiting(last: Attempt | None, totals: Totals) -> int:
    return totals.changes - (last.totals.changes if last else 0)
