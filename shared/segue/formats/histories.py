"""The formats in which a history comes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from segue.formats import lastfm, rockbox
from segue.formats.chunks import Chunk, tabulate
from segue.formats.columns import ALBUM, ARTIST, TRACK, Columns
from segue.formats.exports import listens_in
from segue.formats.members import Member
from segue.formats.tables import table_in

_ID, _TEXT = r"(?:[\da-f-]{36})?", r"[^\t]+"
# Layouts without a header, and the pattern of a row whose cells are joined by tabs.
_HEADERLESS = {
    # Last.fm 1K
    "user listened_at artist_mbid artist track_mbid track": re.compile(
        rf"{_TEXT}\t\d[^\t:]+:\d\d[^\t]*(\t{_ID}\t{_TEXT}){{2}}\t*"
    ),
    # lastfm-to-csv. Only its own spelling of a date tells this order from any other.
    "artist album track utc_time": re.compile(
        rf"{_TEXT}\t[^\t]*\t{_TEXT}\t *\d\d? [A-Za-z]{{3}} \d{{4}},? \d\d?:\d\d\s*"
    ),
    # Libre.fm's lastexport
    "uts track artist album track_mbid artist_mbid album_mbid": re.compile(
        rf"\d{{9,10}}\t{_TEXT}\t{_TEXT}\t[^\t]*(\t{_ID}){{3}}\t*"
    ),
}


def _implied(cells: list[str]) -> list[str] | None:
    for header, row in _HEADERLESS.items():
        if len(cells) >= len(header.split()) and row.fullmatch("\t".join(cells)):
            return header.split()
    return None


_TIME = ("listenedat", "uts", "timestamp", "playedat", "utctime", "datetime", "time", "date")

LISTENS = Columns(
    {
        "user": ("user", "username", "userid", "listener"),
        "listened_at": _TIME,
        "utc_time": ("utctime",),
        "artist": ARTIST,
        "track": TRACK,
        "album": ALBUM,
        "duration": ("duration",),
        "artist_mbid": ("artistmbid",),
        "track_mbid": ("recordingmbid", "trackmbid"),
        "track_id": ("trackid",),
        "skipped": ("skipped",),
    },
    required=("listened_at", "artist", "track"),
    advice="A history is an export of ListenBrainz, Last.fm, Libre.fm, Spotify, Maloja or Rockbox, "
    "or a table whose header names listened_at, artist and track.",
    implied=_implied,
    unnest=listens_in,
)


def history_in(member: Member, timezone: str) -> Iterator[Chunk]:
    """Raises Unrecognised for a file that is none."""
    if lastfm.is_xml_page(member.opening):
        entries = ((number, it, 0) for number, it in enumerate(lastfm.xml_entries(member), 1))
        yield from tabulate(entries, LISTENS.names, member.progress)
    elif rockbox.is_log(member.opening):
        unsure = timezone == "UTC" and rockbox.is_local(member.opening)
        notes = ["its clock names no zone, and was read as UTC. See --timezone."] if unsure else []
        for chunk in tabulate(rockbox.log_entries(member), LISTENS.names, member.progress):
            yield replace(chunk, notes=notes)
            notes = []
    else:
        yield from table_in(member, LISTENS)
