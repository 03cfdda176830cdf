"""The phases of a history, as a reply gives them."""

from datetime import datetime

from segue.contracts.fields import Message


class Phase(Message):
    """A stretch of steady taste. A week goes by its Monday."""

    first_week: datetime
    last_week: datetime
    centre: list[float]
    near: list[str]
