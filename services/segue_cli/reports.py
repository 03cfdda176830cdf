"""What `segue status`, `segue model list` and the imports print as JSON."""

from collections import Counter
from pathlib import Path

from pydantic import BaseModel, Field

from segue.contracts.models import ModelCard
from segue.contracts.scrobbles import Rejection

_EXAMPLES_A_REASON = 3
_MAX_NOTES = 20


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
            example = f"{path}: {detail}: {value[:200].decode(errors='replace')}"
            self.examples.append(example.encode(errors="replace").decode())  # a name may be bytes


class ListensReport(ImportReport):
    """`accepted` is `stored` and `duplicates` together."""

    stored: int = 0
    duplicates: int = 0
    passed_over: int = 0  # files
    notes: list[str] = []

    def note(self, notes: list[str]) -> None:
        self.notes += notes[: _MAX_NOTES - len(self.notes)]


class KeptModel(BaseModel):
    model: str
    serves: bool
    card: ModelCard | None  # None where its file is damaged


class KeptModels(BaseModel):
    models: list[KeptModel]
