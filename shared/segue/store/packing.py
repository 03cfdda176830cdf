"""Tables as bytes."""

import struct
from collections.abc import Mapping
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
import zstandard
from numpy.typing import NDArray

from segue.arrays import Ints, order_by, runs, starts_run
from segue.history.calendar import week_of, week_start
from segue.history.feedback import Feedback
from segue.history.listens import Listens
from segue.history.summary import Summary
from segue.history.tallies import HALF_LIVES, Encounters, Tallies
from segue.history.tombstones import Tombstones
from segue.taste.centroids import Weeks
from segue.taste.transitions import Transitions

# Listener, then week, to bytes.
ByWeek: TypeAlias = Mapping[int, Mapping[int, bytes]]

# A block repeats the last seconds of the week before, so that the rule on repeated plays can be
# applied to a week without reading another.
LEAD_IN = 900
_APPENDED_BITS = 44
_LISTEN = np.dtype([("spelling", "<u8"), ("times", "<u8")])
_TOMBSTONE = np.dtype([("identity", "<u8"), ("appended", "<i8")])
_FEEDBACK = np.dtype([("kind", "u1"), ("spelling", "<u8"), ("value", "<u4"), ("appended", "<i8")])
_SUMMARY = struct.Struct("<II")
_ENCOUNTER = np.dtype([("artist", "<u8"), ("listens", "<u4"), ("skips", "<u4")])
_TALLY = np.dtype(
    [
        ("artist", "<u8"),
        *((name, "<u4") for name in ("plays", "first", "last")),
        ("recent", "<f4", (len(HALF_LIVES),)),
    ]
)


def blocks_holding(listener: Ints, time: Ints) -> dict[int, list[int]]:
    """For each listener, the weeks whose blocks hold these times. Takes them by listener."""
    rows, weeks = _place(listener, time)
    firsts = starts_run(listener[rows], weeks)
    weeks = weeks[firsts]
    return {each: weeks[span].tolist() for each, span in runs(listener[rows[firsts]])}


def pack_listens(listens: Listens) -> ByWeek:
    """Takes `distinct` listens, so that equal sets give equal bytes."""
    rows, weeks = _place(listens.listener, listens.time)
    second = listens.time[rows] - week_start(weeks) + LEAD_IN
    records = np.empty(len(rows), _LISTEN)
    records["spelling"] = listens.spelling[rows]
    records["times"] = second << _APPENDED_BITS | listens.appended[rows]
    blocks = _split(listens.listener[rows], weeks, records)
    counted = np.flatnonzero(listens.counted[rows])
    for each, week in set(
        zip(listens.listener[rows[counted]].tolist(), weeks[counted].tolist(), strict=True)
    ):
        small = zstandard.compress(blocks[each][week])
        blocks[each][week] = small + b"\0" * (1 - len(small) % 2)  # an odd length marks it
    return blocks


def unpack_listens(blocks: ByWeek) -> Listens:
    """As `distinct` gives them: each listen once, though two blocks may hold it."""
    listener, week, sizes, records = _join(blocks, _LISTEN)
    second = (records["times"] >> _APPENDED_BITS).view(np.int64)
    appended = (records["times"] & (1 << _APPENDED_BITS) - 1).view(np.int64)
    time = (week_start(week) - LEAD_IN).repeat(sizes) + second
    after_gap = starts_run(listener, week - np.arange(len(week))).repeat(sizes)
    listens = Listens(listener.repeat(sizes), time, records["spelling"].copy(), appended)
    return listens.where(after_gap | (second >= LEAD_IN))


def pack_tombstones(tombstones: Tombstones) -> dict[int, bytes]:
    return _by_listener(tombstones.columns(), _TOMBSTONE)


def unpack_tombstones(packed: Mapping[int, bytes]) -> Tombstones:
    listener, records = _join_listeners(packed, _TOMBSTONE)
    return Tombstones(listener, records["identity"], records["appended"])


def pack_feedback(feedback: Feedback) -> dict[int, bytes]:
    return _by_listener(feedback.columns(), _FEEDBACK)


def unpack_feedback(packed: Mapping[int, bytes]) -> Feedback:
    listener, records = _join_listeners(packed, _FEEDBACK)
    kind, value = (records[name].astype(np.int64) for name in ("kind", "value"))
    return Feedback(listener, kind, records["spelling"], value, records["appended"])


def pack_weeks(weeks: Weeks) -> ByWeek:
    records = _records(weeks.columns(), _week_type(weeks.centroid.shape[1]))
    return _split(weeks.listener, weeks.week, records)


def unpack_weeks(packed: ByWeek, dimensions: int) -> Weeks:
    listener, week, _, records = _join(packed, _week_type(dimensions))
    return Weeks(listener, week, records["plays"], records["centroid"], records["deviation"])


def pack_transitions(transitions: Transitions) -> dict[int, bytes]:
    records = _records(transitions.columns(), _transition_type(transitions.start.shape[1]))
    return dict(zip(transitions.listener.tolist(), map(bytes, records), strict=True))


def unpack_transitions(data: bytes, dimensions: int) -> Transitions:
    """From any number of packed transitions, joined."""
    return Transitions(*_columns(np.frombuffer(data, _transition_type(dimensions))))


def pack_summary(summary: Summary) -> bytes:
    tables = (summary.encounters, _ENCOUNTER), (summary.tallies, _TALLY)
    head = _SUMMARY.pack(summary.until, len(summary.encounters))
    return head + b"".join(_records(table.columns(), kind).tobytes() for table, kind in tables)


def summary_until(data: bytes) -> int:
    """Of a packed summary, without unpacking its tables."""
    return int(_SUMMARY.unpack_from(data)[0])


def unpack_summary(data: bytes) -> Summary:
    until, count = _SUMMARY.unpack_from(data)
    met = np.frombuffer(data, _ENCOUNTER, count, _SUMMARY.size)
    played = np.frombuffer(data, _TALLY, offset=_SUMMARY.size + met.nbytes)
    return Summary(until, Encounters(*_columns(met)), Tallies(*_columns(played)))


def _columns(records: NDArray[Any]) -> list[NDArray[Any]]:
    return [records[name].copy() for name in records.dtype.names or ()]


def _week_type(dimensions: int) -> np.dtype[Any]:
    return np.dtype([("plays", "<i4"), ("deviation", "<f4"), ("centroid", "<f4", (dimensions,))])


def _transition_type(dimensions: int) -> np.dtype[Any]:
    ends = [(name, "<f4", (dimensions,)) for name in ("start", "end")]
    return np.dtype(
        [("listener", "<i8"), *ends, ("ratio", "<f8"), ("began", "<i4"), ("ended", "<i4")]
    )


def _records(columns: Mapping[str, NDArray[Any]], kind: np.dtype[Any]) -> NDArray[Any]:
    records = np.empty(len(next(iter(columns.values()))), kind)
    for name in kind.names or ():
        records[name] = columns[name]
    return records


def _by_listener(columns: Mapping[str, NDArray[Any]], kind: np.dtype[Any]) -> dict[int, bytes]:
    records = _records(columns, kind)
    return {listener: records[rows].tobytes() for listener, rows in runs(columns["listener"])}


def _place(listener: Ints, time: Ints) -> tuple[Ints, Ints]:
    """A row and a week for each entry of a block, in order of listener and week."""
    week = week_of(time)
    repeated = np.flatnonzero(week_of(time + LEAD_IN) > week)
    rows = np.concatenate([repeated, np.arange(len(time))])
    weeks = np.concatenate([week[repeated] + 1, week])
    order = order_by(starts_run(listener).cumsum()[rows], weeks)
    return rows[order], weeks[order]


def _split(listener: Ints, week: Ints, records: NDArray[Any]) -> dict[int, dict[int, bytes]]:
    starts = np.flatnonzero(starts_run(listener, week))
    data, bounds = records.tobytes(), (np.append(starts, len(week)) * records.itemsize).tolist()
    pieces = list(map(data.__getitem__, map(slice, bounds, bounds[1:])))
    weeks = week[starts].tolist()
    return {
        each: dict(zip(weeks[span], pieces[span], strict=True))
        for each, span in runs(listener[starts])
    }


def _join(packed: ByWeek, kind: np.dtype[Any]) -> tuple[Ints, Ints, Ints, NDArray[Any]]:
    """The listener, week and number of records of each piece, in that order; and the records."""
    pieces = list(chain.from_iterable(each.values() for each in packed.values()))
    week = np.fromiter(chain.from_iterable(packed.values()), np.int64, len(pieces))
    listener = np.array(list(packed), np.int64).repeat(list(map(len, packed.values())))
    order = order_by(listener, week)
    pieces = [
        zstandard.decompress(piece) if len(piece) % 2 else piece
        for piece in map(pieces.__getitem__, order.tolist())
    ]
    sizes = np.fromiter(map(len, pieces), np.int64, len(pieces)) // kind.itemsize
    return listener[order], week[order], sizes, np.frombuffer(b"".join(pieces), kind)


def _join_listeners(packed: Mapping[int, bytes], kind: np.dtype[Any]) -> tuple[Ints, NDArray[Any]]:
    sizes = [len(data) // kind.itemsize for data in packed.values()]
    listener = np.array(list(packed), np.int64).repeat(sizes)
    return listener, np.frombuffer(b"".join(packed.values()), kind)
