"""XSPF, and JSPF, which is the same in JSON."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import quote, unquote
from xml.etree import ElementTree

from segue.contracts.playlists import PlaylistItem
from segue.errors import SegueError
from segue.formats.playlists.lines import Line, is_url, one_line

_NAMESPACE = "http://xspf.org/ns/0/"


def is_xspf(start: str) -> bool:
    return start.lstrip().startswith("<") and bool(re.search(r"<(?:\w+:)?playlist[\s>]", start))


def is_jspf(start: str) -> bool:
    """JSON Lines may begin the same way, but have a second object on the next line."""
    return bool(re.match(r'\s*\{\s*"playlist"\s*:\s*\{(?!.*\}\s*\n\{)', start))


def read_xspf(data: bytes) -> Iterator[Line]:
    try:
        root = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise SegueError(f"not well-formed XSPF ({error}).") from None
    for number, track in enumerate(root.iterfind("{*}trackList/{*}track"), 1):
        # Of several locations, the first is the preferred one.
        fields = {each.tag.rpartition("}")[2]: each.text for each in reversed(track)}
        yield _line(number, root.findtext("{*}title"), fields)


def read_jspf(data: bytes) -> Iterator[Line]:
    try:
        playlist = json.loads(data)["playlist"]
    except (ValueError, RecursionError) as error:
        raise SegueError(f"not well-formed JSPF ({error}).") from None
    if not isinstance(playlist, dict) or not isinstance(playlist.get("track") or [], list):
        raise SegueError('"track" must be a list of tracks.')
    for number, track in enumerate(playlist.get("track") or [], 1):
        yield _line(number, _text(playlist.get("title")), track if isinstance(track, dict) else {})


def write_xspf(title: str, items: Sequence[PlaylistItem]) -> str:
    root = ElementTree.Element("playlist", version="1", xmlns=_NAMESPACE)
    ElementTree.SubElement(root, "title").text = one_line(title)
    tracks = ElementTree.SubElement(root, "trackList")
    for item in items:
        track = ElementTree.SubElement(tracks, "track")
        for name, text in _fields(item).items():
            ElementTree.SubElement(track, name).text = one_line(text)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def write_jspf(title: str, items: Sequence[PlaylistItem]) -> str:
    tracks = [
        {name: [text] if name == "location" else text for name, text in _fields(item).items()}
        for item in items
    ]
    playlist = {"playlist": {"title": title, "track": tracks}}
    return json.dumps(playlist, ensure_ascii=False, indent=2) + "\n"


def _line(number: int, title: str | None, fields: Mapping[str, Any]) -> Line:
    artist, track, album, location = (
        _text(fields.get(name)) for name in ("creator", "title", "album", "location")
    )
    if location and not is_url(location):
        location = unquote(location)
    return Line(number, title, artist, track, album, location)


def _text(value: Any) -> str | None:
    value = value[0] if isinstance(value, list) and value else value
    return str(value).strip() if isinstance(value, str | int) else None


def _fields(item: PlaylistItem) -> dict[str, str]:
    """In the order that the specification gives them."""
    fields = {
        "location": item.path and _uri(item.path),
        "title": item.track,
        "creator": item.artist,
        "album": item.album,
    }
    return {name: text for name, text in fields.items() if text}


def _uri(path: str) -> str:
    if is_url(path):
        return path
    if PureWindowsPath(path).is_absolute():
        return PureWindowsPath(path).as_uri()
    return ("file://" if path.startswith("/") else "") + quote(path)
