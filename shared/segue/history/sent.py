"""Scrobbles as they were sent: decoded, and not yet judged."""

from array import array
from collections.abc import Sequence
from itertools import chain
from typing import Annotated, Any

import msgspec
import numpy as np
from pydantic import ValidationError

from segue.arrays import Ints
from segue.contracts.fields import UNIX_TIME

# In place of an id or a time.
REFUSED = 0
UNDECODABLE = msgspec.DecodeError, ValueError, RecursionError
_Number = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class Sent(msgspec.Struct, gc=False):
    """A scrobble as it was sent. From `artist` on, it has the fields of a spelling."""

    user: str | _Number
    listened_at: _Number | float | str
    artist: str | _Number
    track: str | _Number
    album: str | _Number | None = None
    duration: float | str | None = None
    artist_mbid: str | None = None
    track_mbid: str | None = None
    track_id: str | _Number | None = None
    skipped: bool | _Number | str | None = None


class Grouped(Sent, gc=False):
    """On the imports topic, which names a listener's song once for many plays."""

    listened_at: list[_Number]  # type: ignore[assignment]


decode_grouped = msgspec.json.Decoder(list[Grouped]).decode
_decode = msgspec.json.Decoder(Sent | list[Sent]).decode


def decoded(values: Sequence[bytes]) -> tuple[list[Sent], Ints]:
    """The scrobbles of all records, and how many each has. One that cannot be decoded has none."""
    records: list[Any] = []
    remaining = iter(values)
    while len(records) < len(values):
        try:
            records.extend(map(_decode, remaining))
        except UNDECODABLE:
            records.append([])
    if list not in set(map(type, records)):
        return records, np.ones(len(records), np.int64)
    records = [each if type(each) is list else [each] for each in records]
    return list(chain.from_iterable(records)), np.array(list(map(len, records)), np.int64)


def times_of(sent: Sequence[Sent]) -> Ints:
    times: list[Any] = [each.listened_at for each in sent]
    try:
        return np.asarray(array("q", times))
    except TypeError:
        return np.array(list(map(_seconds, times)), np.int64)


def _seconds(time: object) -> int:
    try:
        return UNIX_TIME.validate_python(time)
    except ValidationError:
        return REFUSED
