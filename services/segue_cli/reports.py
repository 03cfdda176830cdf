"""What `segue status`, `segue model list` and the imports print as JSON."""

from collections import Counter
from pathlib import Path

from pydantic import BaseModel, Field

from segue.contracts.models import ModelCard
from segue.contracts.scrobbles import Rejection

_EXAMPLES_A_REASON = 3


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
    playlists: int = Field(0, exclude_if=lambda value: not value)
    skipped: Counter[str] = Counter()
    # The first few of each reason.
    examples: list[str] = []
    users: Counter[str] = Field(Counter(), exclude=True)

    def skip(self, path: Path, rejection: Rejection) -> None:
        reason, detail, value = rejection
        self.read += 1
        self.skipped[reason] += 1
        if self.skipped[reason] <= _EXAMPLES_A_REASON:
            self.examples.append(f"{path}: {detail}: {value[:200].decode(errors='replace')}")


class KeptModel(BaseModel):
    model: str
    serves: bool
    card: ModelCard | None  # None where its file is damaged


class KeptModels(BaseModel):
    models: list[KeptModel]
