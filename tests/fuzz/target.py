"""A property, and the sound inputs from which a search for its faults begins."""

from collections.abc import Callable
from typing import NamedTuple
from unittest.mock import patch

from tests.unit.reading import encoded


class Target(NamedTuple):
    check: Callable[[bytes], None]  # raises for a fault
    samples: list[bytes]
    examples: int  # how many pytest tries


TARGETS: dict[str, Target] = {}


def target(*samples, examples=300):
    def register(check):
        # So few that spellings share a slot, and that a new intake costs no time.
        crowded = patch("segue.history.verdicts._SLOTS", 2)(check)
        TARGETS[check.__name__] = Target(crowded, list(map(encoded, samples)), examples)
        return check

    return register
