"""The rules that decide when two spellings are one artist, or one track."""

import unicodedata

from xxhash import xxh3_64_intdigest

# Raise this with any change of the rules: the trainer then builds a new model.
RULES_VERSION = 1


def fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def artist_key(artist: str) -> int:
    return xxh3_64_intdigest(fold(artist).encode())


def track_key(artist: str, track: str) -> int:
    return xxh3_64_intdigest(f"{fold(artist)}\0{fold(track)}".encode())
