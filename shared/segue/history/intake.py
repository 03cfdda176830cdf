"""Turns records of the scrobbles and imports topics into columns.

Validating every scrobble would take most of the pipeline's time. So records are only decoded, and
the contract judges each distinct user and spelling once. A record with anything amiss is handed
whole to `parse_scrobbles`, which says what and why.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

import msgspec
import numpy as np
from msgspec.structs import astuple, replace
from pydantic import TypeAdapter

from segue.arrays import Bools, Ints, runs
from segue.catalogue.spellings import Spelling, spelling_id
from segue.contracts.fields import NAME
from segue.contracts.scrobbles import (
    MAX_BYTES_A_SCROBBLE,
    MAX_SCROBBLES_A_RECORD,
    Rejection,
    Scrobble,
    is_in_time,
    parse_scrobbles,
)
from segue.history.listens import Listens, listener_id
from segue.history.sent import REFUSED, UNDECODABLE, Sent, decode_grouped, decoded, times_of
from segue.history.verdicts import Verdicts

_MAX_REMEMBERED = 1_000_000
# So that the decoded objects stay in the processor's cache, which halves the time.
_BYTES_AT_ONCE = 120_000

_encode = msgspec.msgpack.Encoder().encode
_fields_of = attrgetter(*Sent.__struct_fields__)
_RULES = tuple(Scrobble.model_fields[name].rebuild_annotation() for name in Spelling._fields)
_check_spelling = TypeAdapter(tuple[_RULES], config=Scrobble.model_config).validate_python  # type: ignore[valid-type]


@dataclass(frozen=True)
class Arrivals:
    """Scrobbles in the form in which they are stored."""

    listens: Listens
    names: dict[int, str]  # of these listeners, and of others
    spellings: dict[int, Spelling]  # those that the intake has not given before


class Intake:
    def __init__(self) -> None:
        self._parts, self._new = [Listens.empty()], dict[int, Spelling]()
        self._forget_users()
        self.forget_spellings()

    def __len__(self) -> int:
        """The listens that wait to be taken."""
        return sum(map(len, self._parts))

    def read(self, values: Sequence[bytes], appended: Ints) -> list[tuple[int, Rejection]]:
        """Each record comes with the broker's time. Returns what is refused, by its record."""
        sizes = np.fromiter(map(len, values), np.int64, len(values))
        return [
            (rows.start + place, rejection)
            for _, rows in runs(sizes.cumsum() // _BYTES_AT_ONCE)
            for place, rejection in self._read(values[rows], sizes[rows], appended[rows])
        ]

    def read_grouped(self, value: bytes, appended: int) -> list[Rejection]:
        """A record of the imports topic."""
        try:
            groups = decode_grouped(value)
        except UNDECODABLE as error:
            return [Rejection("invalid", str(error)[:500], value)]
        times = [each.listened_at for each in groups]
        group = np.arange(len(groups)).repeat(list(map(len, times)))
        listener, spelling = self._ids(groups)
        time = np.fromiter(chain.from_iterable(times), np.int64, len(group))
        listens = Listens(listener[group], time, spelling[group], np.full(len(group), appended))
        self._parts.append(listens.where(sound := _is_sound(listens)))
        # One rejection for each group, so that they take no more room than the record.
        rejections, refused = [], time[~sound].tolist()
        for place, rows in runs(group[~sound]):
            first, every = (
                msgspec.json.encode(replace(groups[place], listened_at=it))
                for it in (refused[rows.start], refused[rows])
            )
            _, found = parse_scrobbles(first, appended // 1000)
            rejections += [why._replace(value=every) for why in found]
        return rejections

    def add(self, scrobbles: Sequence[Scrobble], appended: Ints | int) -> None:
        sent = [Sent(*_fields_of(each)) for each in scrobbles]
        self._parts.append(self._columns(sent, np.full(len(sent), appended)))

    def arrivals(self) -> Arrivals:
        """Takes all that has gathered since the last call."""
        found = Arrivals(Listens.concatenate(self._parts), self._names, self._new)
        self._parts, self._new = [Listens.empty()], {}
        if len(self._listeners.ids) > _MAX_REMEMBERED:
            self._forget_users()
        if len(self._spellings.ids) > _MAX_REMEMBERED:
            self.forget_spellings()
        return found

    def forget_spellings(self) -> None:
        """Each is given again when it next arrives."""
        self._spellings = Verdicts(self._spelling_id)

    def _read(
        self, values: Sequence[bytes], sizes: Ints, appended: Ints
    ) -> list[tuple[int, Rejection]]:
        sent, counts = decoded(values)
        listens = self._columns(sent, appended.repeat(counts))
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

    def _forget_users(self) -> None:
        self._listeners, self._names = Verdicts(self._listener_id), dict[int, str]()

    def _columns(self, sent: Sequence[Sent], appended: Ints) -> Listens:
        listener, spelling = self._ids(sent)
        return Listens(listener, times_of(sent), spelling, appended)

    def _ids(self, sent: Sequence[Sent]) -> tuple[Ints, Ints]:
        # Of bytes, since texts share a hash where their memory is alike: "anna" has a twin in Han.
        listener = self._listeners.of(sent, [hash(_encode(each.user)) for each in sent])
        spelling = self._spellings.of(sent, [hash(_encode(it[2:])) for it in map(astuple, sent)])
        return listener.view(np.int64), spelling

    def _listener_id(self, sent: Sent) -> int:
        name = NAME.validate_python(sent.user)
        self._names[listener := listener_id(name)] = name
        return listener

    def _spelling_id(self, sent: Sent) -> int:
        spelling = Spelling._make(_check_spelling(astuple(sent)[2:]))
        self._new[number := spelling_id(spelling)] = spelling
        return number


def _is_sound(listens: Listens) -> Bools:
    in_time = is_in_time(listens.time, listens.appended // 1000)
    return np.asarray(in_time & (listens.listener != REFUSED) & (listens.spelling != REFUSED))
