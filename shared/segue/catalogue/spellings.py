"""What a scrobble said was played, and the hash by which listens point to it.

The hashes are part of the stored format (docs/storage.md) and can never change.
"""

import unicodedata
from typing import NamedTuple, Self

from pydantic_core import from_json, to_json
from xxhash import xxh3_64_intdigest


class Spelling(NamedTuple):
    artist: str
    track: str
    album: str | None = None
    duration: float | None = None
    artist_mbid: str | None = None
    track_mbid: str | None = None
    track_id: str | None = None
    skipped: bool | None = None

    def encode(self) -> bytes:
        return to_json(tuple(self))  # a plain tuple is three times as fast

    @classmethod
    def decode(cls, data: bytes) -> Self:
        return cls(*from_json(data))


def name_hash(artist: str, track: str) -> int:
    """32 bits that tell a listener's listens of one second apart."""
    name = unicodedata.normalize("NFC", f"{artist}\0{track}").casefold()
    return xxh3_64_intdigest(name.encode()) >> 32


def spelling_id(spelling: Spelling) -> int:
    """The name's hash, then a hash of everything.

    So the store can see that two listens differ only in optional fields, and find the listen
    that a deletion means, without reading a spelling.
    """
    rest = xxh3_64_intdigest(spelling.encode()) >> 32
    return name_hash(spelling.artist, spelling.track) << 32 | rest
