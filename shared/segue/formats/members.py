"""One file to be read, whether it lies on disk or in an archive."""

import io
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Self, TextIO

from segue.errors import SegueError
from segue.formats.faults import Unrecognised

# A format is recognised by this much of a file.
START_BYTES = 65_536
# Characters of a line, or of one entry of a JSON array. A page of 1,000 tracks has half of that.
MAX_ENTRY = 4_000_000


@dataclass(frozen=True)
class Member:
    name: Path
    stream: "io.BufferedReader[Any]"  # can be read once
    start: bytes
    progress: Callable[[], float]  # the share of the file on disk that has been read
    path: Path | None = None  # None inside an archive

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator[Self]:
        size = path.stat().st_size
        if not path.is_file():
            raise Unrecognised("not a regular file. Save it to one first.")
        with io.BufferedReader(io.FileIO(path), START_BYTES) as stream:
            yield cls(path, stream, stream.peek(), lambda: stream.tell() / max(size, 1), path)

    @property
    def opening(self) -> str:
        """The start as text, whatever its encoding."""
        return self.start.decode("utf-8-sig", "replace")

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        file = io.TextIOWrapper(self.stream, encoding="utf-8-sig", newline="")
        try:
            yield file
        finally:
            if not file.closed:
                file.detach()  # or it would close the stream

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For formats that are read from their end."""
        if self.path:
            yield self.path
            return
        with NamedTemporaryFile(prefix="segue-") as copy:
            shutil.copyfileobj(self.stream, copy)
            copy.flush()
            yield Path(copy.name)


def lines_of(file: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(partial(file.readline, MAX_ENTRY + 1), ""), 1):
        if len(line) > MAX_ENTRY:
            raise too_long(f"line {number}")
        yield line


def too_long(what: str) -> SegueError:
    return SegueError(f"{what} has more than {MAX_ENTRY:,} characters, which is the limit.")
