"""The rules that decide when two spellings are one artist, one track, or one song."""

import re
from functools import lru_cache

from xxhash import xxh3_64_intdigest

from segue.catalogue.credits import without_guests
from segue.catalogue.names import plain
from segue.catalogue.titles import parse_title

# Raise this with any change of the rules: the trainer then builds a new model.
RULES_VERSION = 1

# Other marks stay, since M.I.A. is not Mia. One exporter of Last.fm deletes commas and quotes.
_SILENT = re.compile(r"[,'\"`]")
_AND = re.compile(r" [&+] ")


def artist_key(artist: str) -> int:
    """The same with or without guests."""
    return _hash(_artist(artist))


def track_key(artist: str, track: str) -> int:
    """The same for all masterings, cuts and credits of one performance."""
    return keys_of(artist, track)[0]


def song_key(artist: str, track: str) -> int:
    """The same for a song's live takes, mixes and demos too."""
    return keys_of(artist, track)[2]


def keys_of(artist: str, track: str) -> tuple[int, int, int]:
    """Of the track, the artist and the song."""
    lead, (song, version) = _artist(artist), parse_title(track)
    song_key = _hash(f"{lead}\0{song}")
    return _hash(f"{lead}\0{song}\0{version}") if version else song_key, _hash(lead), song_key


@lru_cache(maxsize=65_536)
def _artist(artist: str) -> str:
    lead = without_guests(plain(artist))
    return " ".join(_AND.sub(" and ", _SILENT.sub("", lead)).split()) or lead


def _hash(text: str) -> int:
    return xxh3_64_intdigest(text.encode())
