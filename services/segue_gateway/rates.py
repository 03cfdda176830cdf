"""Counts requests in fixed windows, in this process's memory."""

from collections import Counter
from math import ceil
from typing import NamedTuple

WINDOW_SECONDS = 10
HEADERS = [f"X-RateLimit-{name}" for name in ("Limit", "Remaining", "Reset-In", "Reset")]


class Allowance(NamedTuple):
    limit: int
    remaining: int  # below zero once the limit is passed
    reset_in: int
    reset: int

    def headers(self) -> dict[str, str]:
        shown = self._replace(remaining=max(0, self.remaining))
        wait = {"Retry-After": str(self.reset_in)} if self.remaining < 0 else {}
        return dict(zip(HEADERS, map(str, shown), strict=True)) | wait


class RateLimiter:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._reset = 0
        self._used: Counter[str | None] = Counter()

    def take(self, user: str | None, now: float) -> Allowance:
        """All callers without a valid token share one allowance, and so use up no listener's."""
        if (reset := (int(now) // WINDOW_SECONDS + 1) * WINDOW_SECONDS) != self._reset:
            self._reset, self._used = reset, Counter()
        self._used[user] += 1
        return Allowance(self._limit, self._limit - self._used[user], ceil(reset - now), reset)
