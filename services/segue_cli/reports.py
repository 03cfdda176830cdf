"""What `segue status` and `segue import` print as JSON."""

from collections import Counter

from pydantic import BaseModel, Field


class ProcessStatus(BaseModel):
    name: str
    pid: int | None
    ready: bool
    metrics: str | None
    problem: str | None


class Status(BaseModel):
    kafka: str
    redis: str
    http: str | None = None
    listens: int
    users: int
    dead_letters: int
    model: str | None
    lag: dict[str, int]
    processes: list[ProcessStatus]


class ImportReport(BaseModel):
    read: int = 0
    accepted: int = 0
    skipped: Counter[str] = Counter()
    # The first few of each reason.
    examples: list[str] = []
    users: Counter[str] = Field(Counter(), exclude=True)
