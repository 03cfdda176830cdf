"""Writes files that hold listeners' data."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from segue.errors import SegueError


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read it, and a failure leaves an earlier file as it was."""
    if not path.parent.is_dir():
        raise SegueError(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():  # a pipe or a device would be replaced
        raise SegueError(f"{path} is not a plain file.")
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            os.fsync(draft)
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
