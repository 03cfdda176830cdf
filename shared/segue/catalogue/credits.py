"""Who a track is by, where a source says more than one name."""

import re
from typing import Any

_MBID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.ASCII)
_FEATURING = re.compile(r"\s+[(\[]?(?:feat|ft|featuring)\b", re.IGNORECASE)


def mbid(value: object) -> str | None:
    """A MusicBrainz id in its usual form, or None for anything else."""
    text = value.strip().lower() if isinstance(value, str) else ""
    return text if _MBID.fullmatch(text) else None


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
    return joined if guests[0] in rest and not _FEATURING.match(rest) else whole
