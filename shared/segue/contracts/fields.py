"""Field types that several messages share, and how their faults are put into words."""

import re
from datetime import datetime
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetPydanticSchema,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
)
from pydantic_core import PydanticCustomError, core_schema

MAX_NAME_LENGTH = 1000
# 2000-01-01. Earlier times come from clocks that were never set.
EARLIEST_TIME = 946_684_800
# 2100-01-01. The store keeps seconds in 32 bits.
LATEST_TIME = 4_102_444_800


class Message(BaseModel):
    # Bands and songs are called 311 and 1979, and not every producer quotes them.
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)
]


def _to_seconds(value: Any) -> int:
    """Every spelling of a time but a plain integer in range, which pydantic takes at once."""
    text = str(value).strip()
    if re.fullmatch(r"-?\d{1,20}(\.\d*)?", text):
        seconds = int(text.partition(".")[0])
    else:
        try:
            moment = datetime.fromisoformat(text.upper())
        except ValueError:
            raise PydanticCustomError("bad_time", "must be Unix seconds or RFC 3339") from None
        if moment.tzinfo is None:
            raise PydanticCustomError("bad_time", "needs a UTC offset, such as Z or +01:00")
        seconds = int(moment.timestamp())
    if seconds >= EARLIEST_TIME * 1000:
        raise PydanticCustomError("milliseconds", "looks like milliseconds; give seconds")
    if seconds > LATEST_TIME:
        raise PydanticCustomError("future", "lies in the future")
    if seconds < EARLIEST_TIME:
        raise PydanticCustomError("too_old", "lies before the year 2000")
    return seconds


UnixTime = Annotated[
    Annotated[int, Field(strict=True, ge=EARLIEST_TIME, le=LATEST_TIME)]
    | Annotated[Any, AfterValidator(_to_seconds)],
    Field(union_mode="left_to_right"),
    WithJsonSchema(
        {
            "type": ["number", "string"],
            "minimum": EARLIEST_TIME,
            "maximum": LATEST_TIME,
            "description": "Unix seconds or RFC 3339",
        }
    ),
]

# For one value at a time, by the rules of a message.
NAME: TypeAdapter[str] = TypeAdapter(Name, config=Message.model_config)
UNIX_TIME: TypeAdapter[int] = TypeAdapter(UnixTime, config=Message.model_config)

# A listen is worth more than any of its optional fields: a faulty one is left out.
OrNone = GetPydanticSchema(
    lambda source, handler: core_schema.with_default_schema(
        handler(source), default=None, on_error="default"
    )
)

_REASONS = {
    "json_invalid": "malformed_json",
    "missing": "missing_field",
    "string_too_short": "missing_field",
    "string_too_long": "too_large",
    "bad_time": "bad_time",
    "milliseconds": "milliseconds",
    "future": "future",
    "too_old": "too_old",
}


def reason_for(error: ValidationError) -> str:
    """One of a few words, fit for a metric's label."""
    fault = error.errors()[-1]  # the last, since a union's last branch knows best
    return "missing_field" if fault["input"] is None else _REASONS.get(fault["type"], "invalid")


def explain(error: ValidationError) -> str:
    """The fault as `field: problem`, without the input, which may be huge or secret."""
    fault = error.errors()[-1]
    # Locations also name the branches of unions, which mean nothing to the sender.
    path = ".".join(str(part) for part in fault["loc"] if not re.search(r"[-\[]", str(part)))
    problem = fault["msg"].removeprefix("Value error, ")
    return (f"{path}: {problem}" if path else problem)[:500]
