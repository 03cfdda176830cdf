"""Who a track is by, where a source says more than one name."""

import re
from typing import Any

_MBID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.ASCII)
GUEST = r"(?:feat|ft|featuring)\b\.?"
_NUMBER = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)"
_ARTISTS_GUESTS = re.compile(rf",?\s+[(\[]?{GUEST}\s*(?!&|and\b)[^\s.]", re.IGNORECASE)
# In a title, "feat" and "ft" may be words.
_TITLES_GUESTS = re.compile(r",?\s(?:feat\.|ft\.|featuring\s).", re.IGNORECASE)
_FEET = re.compile(rf"\b{_NUMBER} ft\b", re.IGNORECASE)


def mbid(value: object) -> str | None:
    """A MusicBrainz id in its usual form, or None for anything else."""
    text = value.strip().lower() if isinstance(value, str) else ""
    return text if _MBID.fullmatch(text) else None


def without_guests(name: str, in_title: bool = False) -> str:
    """Nothing is cut at "&" or a comma, which are part of many a band's name."""
    if not (guests := (_TITLES_GUESTS if in_title else _ARTISTS_GUESTS).search(name)):
        return name
    # "50 Ft. Wave" and "I Am Six Ft. Tall" have no guests, but "Maroon 5 ft. Ana" has.
    feet = _FEET.search(name) if in_title else _FEET.match(name)
    return name if feet and feet.end() > guests.start() else name[: guests.start()] or name


def credit(whole: Any, names: object) -> Any:
    """`whole`, or "Ana feat. Bo" where it only joins the list `names`, as "Ana, Bo" does.

    Only a list can tell two artists from "Salt & The Sailors".
    """
    given = names if isinstance(names, list) else []
    listed = dict.fromkeys(each.strip() for each in given if isinstance(each, str) and each.strip())
    if not listed:
        return whole
    lead, *guests = listed
    joined = f"{lead} feat. {', '.join(guests)}" if guests else lead
    if whole is None:
        return joined
    if not isinstance(whole, str) or not guests or not whole.startswith(lead):
        return whole
    rest = whole.removeprefix(lead)
    return joined if guests[0] in rest and not _ARTISTS_GUESTS.match(rest) else whole
