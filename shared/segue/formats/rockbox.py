"""The .scrobbler.log of Rockbox and other portable players."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from segue.catalogue.credits import mbid
from segue.formats.chunks import Entry, Numbered, left_out
from segue.formats.members import Member, lines_of

_EPOCH = datetime.fromisoformat("1970-01-01")
_FIELDS = 7  # and an id, from version 1.1


def is_log(opening: str) -> bool:
    """Also below a title: as a plain table it would lose its zone and its skips."""
    return bool(re.search(r"(?:^|[\r\n])#AUDIOSCROBBLER/", opening[:4096], re.IGNORECASE))


def is_local(opening: str) -> bool:
    """Whether the player wrote its clock's time as if that were UTC."""
    return not re.search(r"(?:^|[\r\n])#TZ/UTC\b", opening, re.IGNORECASE)


def log_entries(member: Member) -> Iterator[Numbered]:
    local = is_local(member.opening)
    with member.text() as file:
        for number, line in enumerate(lines_of(file), 1):
            cells = line.rstrip("\r\n").split("\t")
            # An artist's name may begin with # too.
            is_remark = line[0] == "#" and (len(cells) < _FIELDS or not cells[6].isdigit())
            if line.strip() and not is_remark:
                yield number, _entry(number, cells, local), len(line)


def _entry(number: int, cells: list[str], local: bool) -> Entry:
    if len(cells) < _FIELDS:
        return left_out("malformed_row", f"line {number} has only {len(cells)} fields", *cells)
    artist, album, title, _, length, rating, time, *rest = map(str.strip, cells)
    if rating.upper() == "S":
        return left_out("too_short", f"line {number} is marked as skipped", artist, title)
    if artist.lower() == "<untagged>":
        return left_out("missing_field", f"line {number} is of a file without tags", title)
    if local and re.fullmatch(r"[0-9]{1,10}", time):
        time = str(_EPOCH + timedelta(seconds=int(time)))
    return {
        "listened_at": time,
        "artist": artist,
        "track": title,
        "album": None if album.lower() == "<untagged>" else album,
        "duration": length,
        "track_mbid": mbid(rest[0]) if rest else None,
    }
