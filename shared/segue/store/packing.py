"""Tables as bytes."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from segue.arrays import Ints, runs, starts_run
from segue.history.calendar import week_of, week_start
from segue.history.feedback import Feedback
from segue.history.listens import Listens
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


def blocks_holding(listener: Ints, time: Ints) -> dict[int, list[int]]:
    """For each listener, the weeks whose blocks hold these times."""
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
    return _split(listens.listener[rows], weeks, records)


def unpack_listens(blocks: ByWeek) -> Listens:
    """Each listen once, though two blocks may hold it."""
    listener, weeks, records = _join(blocks, _LISTEN)
    second = (records["times"] >> _APPENDED_BITS).astype(np.int64)
    appended = (records["times"] & (1 << _APPENDED_BITS) - 1).astype(np.int64)
    time = week_start(weeks) - LEAD_IN + second
    return Listens(listener, time, records["spelling"], appended).distinct()


def pack_tombstones(tombstones: Tombstones) -> dict[int, bytes]:
    return _by_listener(tombstones.columns(), _TOMBSTONE)


def unpack_tombstones(packed: Mapping[int, bytes]) -> Tombstones:
    listener, _, records = _join({each: {0: data} for each, data in packed.items()}, _TOMBSTONE)
    return Tombstones(listener, records["identity"], records["appended"])


def pack_feedback(feedback: Feedback) -> dict[int, bytes]:
    return _by_listener(feedback.columns(), _FEEDBACK)


def unpack_feedback(packed: Mapping[int, bytes]) -> Feedback:
    listener, _, records = _join({each: {0: data} for each, data in packed.items()}, _FEEDBACK)
    kind, value = (records[name].astype(np.int64) for name in ("kind", "value"))
    return Feedback(listener, kind, records["spelling"], value, records["appended"])


def pack_weeks(weeks: Weeks) -> ByWeek:
    records = _records(weeks.columns(), _week_type(weeks.centroid.shape[1]))
    return _split(weeks.listener, weeks.week, records)


def unpack_weeks(packed: ByWeek, dimensions: int) -> Weeks:
    listener, week, records = _join(packed, _week_type(dimensions))
    weeks = Weeks(listener, week, records["plays"], records["centroid"], records["deviation"])
    return weeks[np.lexsort((week, listener))]


def pack_transitions(transitions: Transitions) -> dict[int, bytes]:
    records = _records(transitions.columns(), _transition_type(transitions.start.shape[1]))
    return dict(zip(transitions.listener.tolist(), map(bytes, records), strict=True))


def unpack_transitions(data: bytes, dimensions: int) -> Transitions:
    """From any number of packed transitions, joined."""
    records = np.frombuffer(data, _transition_type(dimensions))
    return Transitions(*(records[name].copy() for name in records.dtype.names or ()))


def _week_type(dimensions: int) -> np.dtype[Any]:
    return np.dtype([("plays", "<i4"), ("deviation", "<f4"), ("centroid", "<f4", (dimensions,))])


def _transition_type(dimensions: int) -> np.dtype[Any]:
    ends = [(name, "<f4", (dimensions,)) for name in ("start", "end")]
    return np.dtype(
        [("listener", "<i8"), *ends, ("ratio", "<f8"), ("began", "<i4"), ("ended", "<i4")]
    )


def _records(columns: Mapping[str, NDArray[Any]], kind: np.dtype[Any]) -> NDArray[Any]:
    records = np.empty(len(columns["listener"]), kind)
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
    order = np.lexsort((weeks.astype(np.uint16), listener[rows]))
    return rows[order], weeks[order]


def _split(listener: Ints, week: Ints, records: NDArray[Any]) -> ByWeek:
    starts = np.flatnonzero(starts_run(listener, week))
    data, bounds = records.tobytes(), (np.append(starts, len(week)) * records.itemsize).tolist()
    pieces = list(map(data.__getitem__, map(slice, bounds, bounds[1:])))
    weeks = week[starts].tolist()
    return {
        each: dict(zip(weeks[span], pieces[span], strict=True))
        for each, span in runs(listener[starts])
    }


def _join(packed: ByWeek, kind: np.dtype[Any]) -> tuple[Ints, Ints, NDArray[Any]]:
    pieces = [piece for weeks in packed.values() for piece in weeks.values()]
    sizes = np.array([len(piece) // kind.itemsize for piece in pieces], np.int64)
    listener = np.array([each for each, weeks in packed.items() for _ in weeks], np.int64)
    week = np.array([each for weeks in packed.values() for each in weeks], np.int64)
    return listener.repeat(sizes), week.repeat(sizes), np.frombuffer(b"".join(pieces), kind)
