"""The values of a JSON file, one at a time: its lines, or the entries of its arrays."""

import re
from collections.abc import Iterator
from json import JSONDecodeError, JSONDecoder
from typing import Any, TextIO

from pydantic_core import from_json

from segue.contracts.scrobbles import Rejection
from segue.errors import SegueError
from segue.formats.members import MAX_ENTRY, START_BYTES, Member, lines_of, too_long

# A value's number, the value (or a Rejection), and the characters that it took.
Values = Iterator[tuple[int, Any, int]]

_ARRAY = re.compile(r"\s*\[\s*[\[{\]]")
_OBJECT_LINE = re.compile(r'^[ \t]*\{\s*"', re.MULTILINE)
_OPEN_LINE = re.compile(r"\s*\{(?:.*[\[{,])?[ \t]*(?:\r|\n|$)")
# Where an export that is one object keeps its listens.
_LIST = re.compile(r'"(?:scrobbles|payload|listens|track)"\s*:\s*\[')
_GAP = re.compile(r"[\s,]*")
_decode = JSONDecoder(strict=False).raw_decode


def is_json(opening: str) -> bool:
    return bool(_ARRAY.match(opening) or _OBJECT_LINE.search(opening))


def values_in(member: Member) -> Values:
    opening = member.opening.lstrip()
    one_line = opening.startswith("{") and "\n" not in opening.rstrip()
    is_document = _ARRAY.match(opening) or _OPEN_LINE.match(opening) or one_line
    with member.text() as file:
        yield from (_entries if is_document else _lines)(file)


def _lines(file: TextIO) -> Values:
    for number, line in enumerate(lines_of(file), 1):
        if not line.isspace():
            try:
                value = from_json(line)
            except ValueError:
                detail = f"line {number} is not a JSON object"
                value = Rejection("malformed_json", detail, line.strip().encode())
            yield number, value, len(line)


def _entries(file: TextIO) -> Values:
    """Arrays are opened, however they nest or follow each other, and so is one huge object."""
    text, place, ended = "", 0, False
    number, depth, wrapped = 0, 0, False
    while True:
        # So that whatever is within the limit lies whole in `text`.
        if not ended and len(text) - place <= MAX_ENTRY:
            more = file.read(2 * MAX_ENTRY)
            text, place, ended = text[place:] + more, 0, len(more) < 2 * MAX_ENTRY
        if (gap := _GAP.match(text, place)) and gap.end() > place:
            place = gap.end()
            if not ended and len(text) - place <= MAX_ENTRY:
                continue
        if place == len(text):
            if depth:
                raise SegueError(f"the file is cut short after entry {number}.")
            return
        if text[place] == "[" or (text[place] == "]" and depth):
            depth += 1 if text[place] == "[" else -1
            place += 1
            if depth > 100:
                raise _too_deep(number + 1)
            if wrapped and not depth:
                if not ended or _LIST.search(text, place):
                    raise SegueError("holds several exports. Give each a file of its own.")
                return
            continue
        try:
            value, end = _decode(text, place)
        except RecursionError:
            raise _too_deep(number + 1) from None
        except ValueError as error:
            if not number + depth and (inner := _LIST.search(text, place, place + START_BYTES)):
                place, depth, wrapped = inner.end(), 1, True
                continue
            raise _fault(number + 1, error, place) from None
        if end - place > MAX_ENTRY and number + depth:
            raise too_long(f"entry {number + 1}")
        number += 1
        yield number, value, end - place
        place = end


def _fault(number: int, error: ValueError, place: int) -> SegueError:
    if not isinstance(error, JSONDecodeError):
        return SegueError(f"entry {number} has a number with thousands of digits.")
    reached = len(error.doc) if error.msg.startswith("Unterminated") else error.pos
    if reached - place >= MAX_ENTRY:
        return too_long(f"entry {number}")
    near = error.doc[max(place, error.pos - 20) : error.pos + 20]
    return SegueError(f"entry {number} is cut short or not JSON, near {near!r}.")


def _too_deep(number: int) -> SegueError:
    return SegueError(f"entry {number} is nested too deeply.")
