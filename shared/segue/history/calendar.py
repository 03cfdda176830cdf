"""Weeks begin on Monday 00:00 UTC, and are numbered from 29 December 1969."""

from datetime import UTC, datetime

from segue.arrays import Ints

DAY = 86_400
WEEK = 7 * DAY
_MONDAY_BEFORE_EPOCH = -3 * DAY


def week_of(time: Ints) -> Ints:
    return (time - _MONDAY_BEFORE_EPOCH) // WEEK


def week_start(week: Ints) -> Ints:
    return week * WEEK + _MONDAY_BEFORE_EPOCH


def month_of(week: Ints) -> Ints:
    """The calendar month in which each week begins."""
    return week_start(week).astype("datetime64[s]").astype("datetime64[M]").astype(int)


def monday(week: int) -> datetime:
    return datetime.fromtimestamp(week * WEEK + _MONDAY_BEFORE_EPOCH, UTC)
