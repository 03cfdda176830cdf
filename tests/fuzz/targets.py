"""Every target, by name."""

from tests.fuzz import answers, bodies, files, messages, round_trips  # noqa: F401
from tests.fuzz.target import TARGETS as TARGETS
