"""Takes out of a name what differs only by who typed it."""

import re
import unicodedata

# Only a Latin letter loses its marks: й is not и, nor が か.
_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff\ufe0f")  # invisible
    | dict.fromkeys("\u00b4\u02bc\u2018\u2019\u2032", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u2033", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
)
_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"}
)


def fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def plain(name: str) -> str:
    """Folded, without accents, and with one kind of quote and dash."""
    if name.isascii():
        return " ".join(name.lower().split())
    letters = unicodedata.normalize("NFD", fold(name.translate(_LOOKALIKES))).translate(_LETTERS)
    return unicodedata.normalize("NFC", _ACCENTS.sub("", letters)) or name
