"""The files of a folder or an archive, one at a time and within limits."""

import io
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from segue.errors import SegueError
from segue.formats.containers import contents_of, undamaged
from segue.formats.faults import naming
from segue.formats.members import START_BYTES, Member

MAX_LAYERS = 4  # a .tar.gz is two
MAX_FILES = 100_000
# Histories shrink 5 to 50 times. The first bytes may do better than that.
MAX_GROWTH, FREE_BYTES = 200, 50_000_000


def files_in(path: Path) -> list[Path]:
    """The path itself, or a folder's files, each before those of the folders beside it."""
    if not path.is_dir():
        return [path]
    found: list[Path] = []
    for folder, _, names in os.walk(path, onerror=_raise):
        found += [Path(folder, name) for name in names]
        if len(found) > MAX_FILES:
            raise _too_many()
    return sorted(
        filter(Path.is_file, filter(_is_content, found)), key=lambda each: (len(each.parts), each)
    )


def is_archive(path: Path) -> bool:
    with naming(path), Member.open(path) as file:
        return contents_of(file) is not None


def members(path: Path) -> Iterator[Member]:
    """A file, or all that it holds. Raises SegueError, naming it, where it is damaged or a bomb."""
    with naming(path), Member.open(path) as file:
        yield from _Unpacking(file, path.stat().st_size).members(file)


class _Unpacking:
    def __init__(self, file: Member, size: int) -> None:
        self._progress, self._size = file.progress, size
        self._files = 0
        self._bytes = Counter[int]()  # by layer

    def members(self, outer: Member, layer: int = 1) -> Iterator[Member]:
        if (contents := contents_of(outer)) is None:
            yield outer
            return
        if layer > MAX_LAYERS:
            raise SegueError(f"archives more than {MAX_LAYERS} deep, which is the limit.")
        for name, blocks in undamaged(contents):
            self._files += 1
            if self._files > MAX_FILES:
                raise _too_many()
            stream = io.BufferedReader(_Blocks(self._metered(blocks, layer)), START_BYTES)
            if _is_content(name):
                inner = Member(name, stream, stream.peek(), self._progress)
                yield from self.members(inner, layer + 1)
            # What nobody reads counts too, and checksums come last.
            while stream.read(START_BYTES):
                pass

    def _metered(self, blocks: Iterator[bytes], layer: int) -> Iterator[bytes]:
        for block in undamaged(blocks):
            self._bytes[layer] += len(block)
            if self._bytes[layer] > FREE_BYTES + MAX_GROWTH * self._size:
                raise SegueError(
                    f"unpacks to more than {MAX_GROWTH} times its size, which is the limit. "
                    "If you trust it, unpack it yourself and import that."
                )
            yield block


class _Blocks(io.RawIOBase):
    """Blocks as a file, whose reads are short only at its end."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._rest = blocks, bytearray()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while len(self._rest) < len(buffer) and (block := next(self._blocks, None)) is not None:
            self._rest += block
        size = min(len(buffer), len(self._rest))
        buffer[:size] = self._rest[:size]
        del self._rest[:size]
        return size


def _is_content(name: Path) -> bool:
    """Not what macOS leaves beside files. Other hidden ones count: .scrobbler.log is one."""
    return not name.name.startswith(("._", ".DS_Store"))


def _too_many() -> SegueError:
    return SegueError(f"more than {MAX_FILES:,} files, which is the limit.")


def _raise(error: OSError) -> None:
    raise error
