"""A scrobble, and the rules for one record of the scrobbles topic."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from segue.contracts.fields import (
    EARLIEST_TIME,
    LATEST_TIME,
    Message,
    Name,
    OrNone,
    UnixTime,
    explain,
    reason_for,
)

MAX_SCROBBLES_A_RECORD = 1000
MAX_BYTES_A_SCROBBLE = 10_240
# Kafka's default limit, less room for the record's envelope.
MAX_RECORD_BYTES = 1_000_000
CLOCK_TOLERANCE = 3600


class Scrobble(Message):
    user: Name
    listened_at: UnixTime
    artist: Name
    track: Name
    album: Annotated[Name | None, OrNone] = None
    duration: Annotated[float | None, Field(gt=0, le=1e7), OrNone] = None
    artist_mbid: Annotated[Name | None, OrNone] = None
    track_mbid: Annotated[Name | None, OrNone] = None
    track_id: Annotated[Name | None, OrNone] = None
    skipped: Annotated[bool | None, OrNone] = None


class Rejection(NamedTuple):
    reason: str
    detail: str
    value: bytes

    @classmethod
    def of(cls, error: ValidationError, value: bytes) -> Self:
        return cls(reason_for(error), explain(error), value)


_encode = partial(to_json, exclude_none=True)
_parse_one = TypeAdapter(Scrobble).validator.validate_json
_parse_many = TypeAdapter(
    Annotated[
        list[Scrobble], Field(min_length=1, max_length=MAX_SCROBBLES_A_RECORD, fail_fast=True)
    ]
).validator.validate_json


def parse_scrobbles(value: bytes, now: int) -> tuple[list[Scrobble], list[Rejection]]:
    """Splits a record into its good scrobbles and the rest. Never raises.

    `now` is when the broker took the record, so that a replay gives the same verdict.
    """
    try:
        scrobbles = _parse_many(value) if value[:1] == b"[" else [_parse_one(value)]
    except ValidationError:
        return _sort_out(value, now)
    in_time = is_in_time(max(each.listened_at for each in scrobbles), now)
    if in_time and len(value) <= MAX_BYTES_A_SCROBBLE * len(scrobbles):
        return scrobbles, []
    return _sort_out(value, now)


def is_in_time(time: Any, now: Any) -> Any:
    """Whether a listen may have begun then. Takes seconds, as numbers or as arrays."""
    return (time >= EARLIEST_TIME) & (time <= LATEST_TIME) & (time <= now + CLOCK_TOLERANCE)


def rejection_of(scrobble: Scrobble, now: int) -> Rejection | None:
    """Why it would become a dead letter. Whoever acknowledges a listen asks this first."""
    verdict = _check_scrobble(_encode(scrobble), now)
    return verdict if isinstance(verdict, Rejection) else None


def to_records(scrobbles: Sequence[Scrobble]) -> Iterator[bytes]:
    """As few records as the limits allow."""
    return (value for _, value in in_records(list(scrobbles), MAX_SCROBBLES_A_RECORD, _encode))


def in_records(rows: Any, most: int, encode: Callable[[Any], bytes]) -> Iterator[tuple[Any, bytes]]:
    """Slices of a list or table, each with its record. Any one row must fit a record."""
    for first in range(0, len(rows), most):
        some = rows[first : first + most]
        if len(value := encode(some)) <= MAX_RECORD_BYTES:
            yield some, value
        else:
            yield from in_records(some, (len(some) + 1) // 2, encode)


def _check_scrobble(value: bytes, now: int) -> Scrobble | Rejection:
    """One JSON object, as a scrobble or with the reason why it is none."""
    if len(value) > MAX_BYTES_A_SCROBBLE:
        detail = f"a scrobble of {len(value):,} bytes; the limit is {MAX_BYTES_A_SCROBBLE:,}"
        return Rejection("too_large", detail, value)
    try:
        scrobble: Scrobble = _parse_one(value)
    except ValidationError as error:
        return Rejection.of(error, value)
    if not is_in_time(scrobble.listened_at, now):
        return Rejection("future", "listened_at: lies in the future", value)
    return scrobble


def _sort_out(value: bytes, now: int) -> tuple[list[Scrobble], list[Rejection]]:
    """The slow way, for a record with a fault: each scrobble is judged alone."""
    try:
        parsed = from_json(value)
    except ValueError as error:
        return [], [Rejection("malformed_json", str(error), value)]
    parts = [value]
    if isinstance(parsed, list):
        if len(parsed) > MAX_SCROBBLES_A_RECORD:
            detail = f"{len(parsed):,} scrobbles; the limit is {MAX_SCROBBLES_A_RECORD:,} a record"
            return [], [Rejection("too_large", detail, value)]
        parts = [to_json(part) for part in parsed]
    verdicts = [_check_scrobble(part, now) for part in parts]
    return (
        [verdict for verdict in verdicts if isinstance(verdict, Scrobble)],
        [verdict for verdict in verdicts if isinstance(verdict, Rejection)],
    )
