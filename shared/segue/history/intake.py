"""Turns records of the scrobbles topic into columns.

Validating every scrobble would take most of the pipeline's time. So records are only decoded, and
the contract judges each distinct user and spelling once. A record with anything amiss is handed
whole to `parse_scrobbles`, which says what and why.
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
from pydantic import ValidationError

from segue.arrays import Bools, Ints
from segue.catalogue.spellings import Spelling, spelling_id
from segue.contracts.fields import EARLIEST_TIME, LATEST_TIME, NAME, UNIX_TIME
from segue.contracts.scrobbles import (
    CLOCK_TOLERANCE,
    MAX_BYTES_A_SCROBBLE,
    MAX_SCROBBLES_A_RECORD,
    Rejection,
    Scrobble,
    parse_scrobbles,
)
from segue.history.listens import Listens, listener_id

_MAX_REMEMBERED = 1_000_000
# In place of an id or a time.
_REFUSED = 0


class _Sent(msgspec.Struct, gc=False):
    """A scrobble as it was sent."""

    user: str | int
    listened_at: int | float | str
    artist: str | int
    track: str | int
    album: str | int | None = None
    duration: float | str | None = None
    artist_mbid: str | None = None
    track_mbid: str | None = None
    track_id: str | int | None = None
    skipped: bool | int | str | None = None


_decode = msgspec.json.Decoder(_Sent | list[_Sent]).decode
_encode = msgspec.json.Encoder().encode
_spelling_of = attrgetter(*Spelling._fields)


@dataclass(frozen=True)
class Arrivals:
    """Scrobbles in the form in which they are stored."""

    listens: Listens
    names: dict[int, str]
    spellings: dict[int, Spelling]  # those that the intake has not given before


class _Listeners(dict[str | int, int]):
    """Ids, by the name as it was sent."""

    def __init__(self) -> None:
        self.names: dict[int, str] = {}

    def __missing__(self, user: str | int) -> int:
        try:
            name = NAME.validate_python(user)
        except ValidationError:
            return _REFUSED
        self[user] = listener = listener_id(name)
        self.names[listener] = name
        return listener


class Intake:
    def __init__(self) -> None:
        # By the keyed hash of what was sent: a table of the texts is several times as slow.
        self._spelling_ids: dict[int, int] = {}
        self._begin()

    def __len__(self) -> int:
        """The listens that wait to be taken."""
        return sum(map(len, self._parts))

    def read(self, values: Sequence[bytes], appended: Ints) -> list[tuple[int, Rejection]]:
        """Each record comes with the broker's time. Returns what is refused, by its record."""
        sent, counts = _decoded(values)
        listens = self._columns(sent, appended.repeat(counts))
        sizes = np.fromiter(map(len, values), np.int64, len(values))
        doubtful = (counts == 0) | (counts > MAX_SCROBBLES_A_RECORD)
        doubtful |= sizes > MAX_BYTES_A_SCROBBLE * counts
        doubtful[counts.cumsum().searchsorted(np.flatnonzero(~_is_sound(listens)), "right")] = True
        self._parts.append(listens.where(~doubtful.repeat(counts)))

        good, times, rejected = list[Scrobble](), list[int](), list[tuple[int, Rejection]]()
        for place in np.flatnonzero(doubtful).tolist():
            scrobbles, rejections = parse_scrobbles(values[place], int(appended[place]) // 1000)
            good += scrobbles
            times += [int(appended[place])] * len(scrobbles)
            rejected += [(place, rejection) for rejection in rejections]
        if good:
            self.add(good, np.array(times))
        return rejected

    def add(self, scrobbles: Sequence[Scrobble], appended: Ints | int) -> None:
        self._parts.append(self._columns(scrobbles, np.full(len(scrobbles), appended)))

    def arrivals(self) -> Arrivals:
        """Takes all that has gathered since the last call."""
        found = Arrivals(Listens.concatenate(self._parts), self._listeners.names, self._new)
        self._begin()
        if len(self._spelling_ids) > _MAX_REMEMBERED:
            self.forget_spellings()
        return found

    def forget_spellings(self) -> None:
        """Each is given again when it next arrives."""
        self._spelling_ids.clear()

    def _begin(self) -> None:
        self._parts, self._listeners = [Listens.empty()], _Listeners()
        self._new: dict[int, Spelling] = {}

    def _columns(self, sent: Sequence[_Sent | Scrobble], appended: Ints) -> Listens:
        users = map(self._listeners.__getitem__, map(attrgetter("user"), sent))
        hashes = list(map(hash, map(_encode, map(_spelling_of, sent))))
        spellings: list[Any] = list(map(self._spelling_ids.get, hashes))
        if None in spellings:
            for row in [row for row, known in enumerate(spellings) if known is None]:
                spellings[row] = self._spelling_id(hashes[row], sent[row])
        listener = np.fromiter(users, np.int64, len(sent))
        return Listens(listener, _times(sent), np.asarray(array("Q", spellings)), appended)

    def _spelling_id(self, hashed: int, sent: _Sent | Scrobble) -> int:
        if known := self._spelling_ids.get(hashed):
            return known
        fields = dict(zip(Spelling._fields, _spelling_of(sent), strict=True))
        try:
            scrobble = Scrobble(user="-", listened_at=EARLIEST_TIME, **fields)
        except ValidationError:
            return _REFUSED
        spelling = Spelling._make(_spelling_of(scrobble))
        self._spelling_ids[hashed] = number = spelling_id(spelling)
        self._new[number] = spelling
        return number


def _decoded(values: Sequence[bytes]) -> tuple[list[_Sent], Ints]:
    """The scrobbles of all records, and how many each has. One that cannot be decoded has none."""
    records: list[Any] = []
    remaining = iter(values)
    while len(records) < len(values):
        try:
            records.extend(map(_decode, remaining))
        except (msgspec.DecodeError, ValueError, RecursionError):
            records.append([])
    if list not in set(map(type, records)):
        return records, np.ones(len(records), np.int64)
    records = [each if type(each) is list else [each] for each in records]
    return list(chain.from_iterable(records)), np.array(list(map(len, records)), np.int64)


def _times(sent: Sequence[_Sent | Scrobble]) -> Ints:
    times = list(map(attrgetter("listened_at"), sent))
    try:
        return np.asarray(array("q", times))
    except (TypeError, OverflowError):
        return np.array(list(map(_seconds, times)), np.int64)


def _seconds(time: object) -> int:
    try:
        return UNIX_TIME.validate_python(time)
    except ValidationError:
        return _REFUSED


def _is_sound(listens: Listens) -> Bools:
    latest = np.minimum(listens.appended // 1000 + CLOCK_TOLERANCE, LATEST_TIME)
    in_time = (listens.time >= EARLIEST_TIME) & (listens.time <= latest)
    return np.asarray(in_time & (listens.listener != _REFUSED) & (listens.spelling != _REFUSED))
