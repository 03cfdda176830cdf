"""What the operator has imported, as it was written: tags, and the library of playable tracks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from segue.catalogue.names import fold


class Tagging(NamedTuple):
    artist: str
    tag: str


class Holding(NamedTuple):
    """A track of the library."""

    id: str
    artist: str
    track: str
    album: str | None = None
    path: str | None = None


class Imported(NamedTuple):
    tags: Sequence[Tagging] = ()  # each artist's most used first
    library: Sequence[Holding] = ()


def tag_key(tag: str) -> str:
    """The same for Hip-Hop, hip hop and hiphop."""
    return re.sub(r"[\s_\-\N{HYPHEN}-\N{HORIZONTAL BAR}]", "", fold(tag))
