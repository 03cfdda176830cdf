"""M3U and M3U8, plain or extended."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from segue.contracts.music import readings
from segue.contracts.playlists import PlaylistItem
from segue.formats.playlists.lines import Line, one_line

_AUDIO = re.compile(
    r"\.(?:mp[234]|m4[ab]|aac|flac|og[ga]|opus|wav|wma|aiff?|ape|wv|mpc|dsf|mka)$", re.IGNORECASE
)
# The duration, then attributes whose quoted values may hold commas, then the label.
_INFO = re.compile(r'(?:"[^"]*"|[^,"])*,(.*)')


def is_m3u(start: str) -> bool:
    """Without any directive, it is a list of audio files."""
    lines = [line.strip() for line in start.splitlines() if line.strip()]
    if any(line.upper().startswith(("#EXTM3U", "#EXTINF:", "#PLAYLIST:")) for line in lines):
        return True
    files = [line for line in lines if not line.startswith("#")][:2]
    return bool(files) and all(map(_AUDIO.search, files))


def read_m3u(data: bytes) -> Iterator[Line]:
    title, told = None, dict[str, str]()
    lines = re.split(r"\r\n?|\n", data.decode("utf-8-sig"))
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("#"):
            directive, _, value = line.partition(":")
            told[directive.upper()] = value.strip()
            title = told.get("#PLAYLIST", title)
        elif line:
            info = _INFO.match(told.get("#EXTINF", ""))
            artist, track = _names(info[1].strip() if info else "", told.get("#EXTART"))
            yield Line(number, title, artist, track, told.get("#EXTALB"), line)
            told = {}


def write_m3u(title: str, items: Sequence[PlaylistItem]) -> str:
    """A song without a path gets its name in place of one, which players pass over."""
    lines = ["#EXTM3U", f"#PLAYLIST:{title}"]
    for item in items:
        label = f"{item.artist} - {item.track}"
        lines.append(f"#EXTINF:-1,{label}")
        if readings(label) != [(item.artist, item.track)]:
            lines.append(f"#EXTART:{item.artist}")
        if item.album:
            lines.append(f"#EXTALB:{item.album}")
        # Quoted, so that no name is taken for a URL or for a file elsewhere.
        path = item.path or quote(label, safe=" ")
        lines.append(f"./{path}" if one_line(path).lstrip().startswith("#") else path)
    return "".join(f"{one_line(line)}\n" for line in lines)


def _names(label: str, artist: str | None) -> tuple[str | None, str]:
    """Titles have dashes more often than artists do, so the first dash parts them."""
    if artist:
        songs = readings(label.removeprefix(artist))
        return artist, next((title for before, title in songs if not before), label)
    return next(iter(readings(label)), (None, label))
