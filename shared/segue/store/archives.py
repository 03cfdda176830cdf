"""Nested dataclasses as NumPy archives: arrays and JSON, never pickles, with checksums."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import IO, Any, TypeVar, get_origin, get_type_hints

import numpy as np
from numpy.lib.npyio import NpzFile
from pydantic import TypeAdapter
from pydantic_core import to_json
from scipy.sparse import csr_array

T = TypeVar("T")

FORMAT = 1
MAX_BYTES = 4 << 30
_SPARSE = ("data", "indices", "indptr", "shape")


def write_archive(file: IO[bytes], **parts: object) -> None:
    arrays = {key: array for name, part in parts.items() for key, array in _flatten(name, part)}
    np.savez(file, allow_pickle=False, segue_format=FORMAT, **arrays)


def read_archive(file: IO[bytes], name: str, kind: type[T]) -> T:
    """Reads only the part that `name` leads to. Raises one of what NumPy and zipfile raise."""
    with NpzFile(file) as archive:
        assert archive.zip
        if sum(each.file_size for each in archive.zip.infolist()) > MAX_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_BYTES >> 30} GB")
        if (found := archive["segue_format"]) != FORMAT:
            raise ValueError(f"it has format {found}, and this Segue reads {FORMAT}")
        part: T = _restore(archive, name, kind)
        return part


def _flatten(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, csr_array):
        yield from ((f"{name}.{key}", getattr(value, key)) for key in _SPARSE)
    elif isinstance(value, dict):
        for key, part in value.items():
            yield from _flatten(f"{name}.{key}", part)
    elif isinstance(value, np.ndarray):
        yield name, value
    elif isinstance(value, bytes):
        yield f"{name}.bytes", np.frombuffer(value, np.uint8)
    else:
        yield f"{name}.json", np.frombuffer(to_json(value), np.uint8)


def _restore(archive: NpzFile, name: str, kind: Any) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(*(_restore(archive, f"{name}.{f.name}", hints[f.name]) for f in fields(kind)))
    if kind is csr_array:
        *parts, shape = (archive[f"{name}.{key}"] for key in _SPARSE)
        matrix = csr_array(tuple(parts), tuple(shape))
        matrix.check_format()  # SciPy trusts the indices, and a file may come from anywhere
        return matrix
    if get_origin(kind) is dict:
        keys = [key for key in archive.files if key.startswith(f"{name}.")]
        return {key.removeprefix(f"{name}."): archive[key] for key in keys}
    if kind is bytes:
        return archive[f"{name}.bytes"].tobytes()
    if f"{name}.json" in archive.files:
        return TypeAdapter(kind).validate_json(archive[f"{name}.json"].tobytes())
    return archive[name]
