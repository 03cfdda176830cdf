"""A table in any of the formats, recognised by its content."""

from collections.abc import Iterator
from pathlib import Path

from segue.formats.columns import Chunk, Columns
from segue.formats.delimited import read_delimited
from segue.formats.json_rows import read_json
from segue.formats.json_values import is_json
from segue.formats.members import NOT_TEXT, Member, Unrecognised
from segue.formats.members import naming as naming
from segue.formats.parquet import MAGIC, read_parquet


def read_table(path: Path, columns: Columns) -> Iterator[Chunk]:
    """Use it inside `naming`."""
    with Member.open(path) as member:
        yield from table_in(member, columns)


def table_in(member: Member, columns: Columns) -> Iterator[Chunk]:
    if member.start.startswith(MAGIC):
        return read_parquet(member, columns)
    if b"\0" in member.start[:32]:
        raise Unrecognised(NOT_TEXT)
    if not member.opening.strip():
        raise Unrecognised("the file is empty.")
    return (read_json if is_json(member.opening) else read_delimited)(member, columns)
