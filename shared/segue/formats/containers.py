"""Zip, tar, gzip, xz and Zstandard, as streams. No file is written under a name that they give."""

import gzip
import io
import lzma
import tarfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, Self, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from zstandard import ZstdDecompressor, ZstdError

from segue.errors import SegueError
from segue.formats.members import START_BYTES, Member

T = TypeVar("T")

# Their libraries read these whole.
_MAX_ZIP_LISTING = 16_000_000
_MAX_TAR_HEADER = 65_536
_DAMAGE = (
    *(BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, ZstdError),
    *(EOFError, NotImplementedError, RecursionError, ValueError),
)

_Contents = Iterator[tuple[Path, Iterator[bytes]]]


def contents_of(outer: Member) -> _Contents | None:
    """The name and blocks of each file inside, or None for what is no container."""
    if outer.start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _unzip(outer)
    if outer.start[257:263] in (b"ustar\0", b"ustar "):
        return _untar(outer)
    if outer.start.startswith(b"\x1f\x8b"):
        return iter([(outer.name, _blocks(gzip.GzipFile(fileobj=outer.stream)))])
    if outer.start.startswith(b"\xfd7zXZ\0"):
        return iter([(outer.name, _blocks(lzma.LZMAFile(outer.stream)))])
    # pzstd begins with a frame that is to be skipped.
    if outer.start.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        return iter([(outer.name, _unzstd(outer.stream))])
    return None


def undamaged(items: Iterator[T]) -> Iterator[T]:
    try:
        yield from items
    except _DAMAGE as error:
        raise SegueError(f"the archive is damaged or cut short ({error}).") from None


def _blocks(file: IO[bytes] | io.BufferedIOBase) -> Iterator[bytes]:
    return iter(partial(file.read, START_BYTES), b"")


class _ZipStream(io.FileIO):
    def read(self, size: int | None = -1) -> bytes:
        if size and size > _MAX_ZIP_LISTING:
            raise SegueError(f"its list of files is over the limit of {_MAX_ZIP_LISTING:,} bytes.")
        return super().read(size)


def _unzip(outer: Member) -> _Contents:
    with outer.on_disk() as path, _ZipStream(path) as stream, ZipFile(stream) as archive:
        for entry in sorted(archive.infolist(), key=lambda each: each.filename.count("/")):
            if entry.flag_bits & 1:
                raise SegueError("the archive has a password. Unpack it, and import the folder.")
            # zipfile puts no bound on what one read of the other methods unpacks to.
            if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise SegueError("not packed by Deflate. Unpack it, and import the folder.")
            if not entry.filename.endswith("/"):
                if outer.path:  # so that its position tells the progress
                    outer.stream.seek(entry.header_offset + entry.compress_size)
                with archive.open(entry) as file:
                    yield outer.name / entry.filename.lstrip("/"), _blocks(file)


class _TarEntry(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        # tarfile would take a missing or broken header for the archive's end.
        try:
            entry = super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError:
            if buf == bytes(tarfile.BLOCKSIZE):
                raise
            raise tarfile.ReadError("a header is missing") from None
        if not entry.isfile() and entry.size > _MAX_TAR_HEADER:
            raise SegueError(f"a header is over the limit of {_MAX_TAR_HEADER:,} bytes.")
        return entry


def _untar(outer: Member) -> _Contents:
    with tarfile.open(fileobj=outer.stream, mode="r|", tarinfo=_TarEntry) as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]
            if entry.isfile() and (file := archive.extractfile(entry)):
                yield outer.name / entry.name.lstrip("/"), _blocks(file)


def _unzstd(stream: io.BufferedReader) -> Iterator[bytes]:
    """Frame by frame, since zstandard's own reader takes a cut for the end."""
    # Half a kilobyte cannot unpack to more than 17 MB.
    feed = partial(stream.read, 512)
    decompressor, data = ZstdDecompressor(), feed()
    while data:
        frame = decompressor.decompressobj()
        while not frame.eof:
            if not data:
                raise EOFError("it ends within a frame")
            yield frame.decompress(data)
            data = frame.unused_data or feed()
