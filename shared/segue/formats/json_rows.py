"""JSON objects as the rows of a table."""

from collections.abc import Iterator
from functools import lru_cache

from segue.contracts.scrobbles import Rejection
from segue.errors import SegueError
from segue.formats.chunks import Chunk, Numbered, tabulate
from segue.formats.columns import Columns
from segue.formats.faults import Unrecognised
from segue.formats.json_values import values_in
from segue.formats.members import Member


def read_json(member: Member, wanted: Columns) -> Iterator[Chunk]:
    found: set[str] = set()
    try:
        for chunk in tabulate(_entries(member, wanted, found), wanted.names, member.progress):
            wanted.require(found)
            yield chunk
    except SegueError as error:
        if found.issuperset(wanted.required):
            raise
        raise Unrecognised(str(error)) from None


def _entries(member: Member, wanted: Columns, found: set[str]) -> Iterator[Numbered]:
    """`found` gathers the fields that the file has."""
    match = lru_cache(maxsize=64)(wanted.match)
    for number, value, length in values_in(member):
        if isinstance(value, Rejection):
            yield number, value, length
        elif not isinstance(value, dict):
            detail = f"entry {number} is not a JSON object"
            yield number, Rejection("malformed_json", detail, ascii(value)[:200].encode()), length
        elif (entries := wanted.unnest(value)) is not None:
            found.update(wanted.required)
            for entry in entries:
                yield number, entry, length
                length = 0
        else:
            places, cells = match(tuple(value)), list(value.values())
            found.update(places)
            yield number, {name: cells[at] for name, at in places.items()}, length
