"""Pages of Last.fm's user.getRecentTracks, in JSON and XML. Libre.fm's are alike."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

from segue.catalogue.credits import mbid
from segue.errors import SegueError
from segue.formats.chunks import Entry, left_out
from segue.formats.faults import Unrecognised
from segue.formats.loose import at
from segue.formats.members import MAX_ENTRY, Member, too_long

_XML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!DOCTYPE +)?(?:lfm|recenttracks)\b")


def page_entries(page: object) -> Iterator[Entry]:
    """A page of one track has it bare, and not in a list."""
    tracks, user = at(page, "track") or [], at(page, "@attr", "user")
    for track in tracks if isinstance(tracks, list) else [tracks]:
        yield track_entry(track, user)


def track_entry(track: object, user: object = None) -> Entry:
    artist, title = _name(at(track, "artist")), at(track, "name")
    if at(track, "@attr", "nowplaying") in ("true", True):
        return left_out("now_playing", "still playing", artist, title)
    return {
        "user": user,
        "listened_at": at(track, "date", "uts"),
        "artist": artist,
        "track": title,
        "album": _name(at(track, "album")),
        "artist_mbid": mbid(at(track, "artist", "mbid")),
        "track_mbid": mbid(at(track, "mbid")),
    }


def is_xml_page(opening: str) -> bool:
    return bool(_XML.match(opening))


def xml_entries(member: Member) -> Iterator[Entry]:
    with member.text() as file:
        text = file.read(MAX_ENTRY + 1)
    if len(text) > MAX_ENTRY:
        raise too_long("the page")
    if "<!DOCTYPE" in text:  # its entities could grow without bound
        raise SegueError("XML with a DOCTYPE, which no page of Last.fm has. Remove it.")
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        raise SegueError(f"not well-formed XML: {error}.") from None
    if (page := next(root.iter("recenttracks"), None)) is None:
        raise Unrecognised("an answer of Last.fm, but not a page of recent tracks.")
    return page_entries({"@attr": page.attrib, "track": list(map(_as_json, page.findall("track")))})


def _as_json(track: Element) -> dict[str, Any]:
    nested = {
        each.tag: {**each.attrib, "#text": each.text} | {it.tag: it.text for it in each}
        for each in track
    }
    return nested | {tag: track.findtext(tag) for tag in ("name", "mbid")} | {"@attr": track.attrib}


def _name(value: object) -> object:
    """With extended=1 it is under `name`."""
    return at(value, "name") or at(value, "#text") if isinstance(value, dict) else value
