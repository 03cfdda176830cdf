"""Parts a title into the song that it names and the version of that song."""

import re

from segue.catalogue.credits import GUEST, without_guests
from segue.catalogue.names import plain

_SUFFIX = re.compile(r"(.*\S) ?[(\[]([^()\[\]]*)[)\]]|(.*\S) - (.*)")
_MAX_SUFFIXES = 4
_YEAR = r"(?:19|20)\d\d"
# Each says how one performance was mastered, cut or sold.
_SAME_PERFORMANCE = re.compile(
    rf"(?:(?:{_YEAR}|digital(?:ly)?|24.?bit|mono|stereo|album|single|lp) )*"
    rf"re-?master(?:ed|ise|izado)?(?: (?:{_YEAR}|in|version|edition))*"
    r"|(?:(?:original|mono|stereo) )?(?:album|lp|single|radio) (?:version|edit)"
    r"|(?:mono|stereo|explicit|clean)(?: album)?(?: version)?|original mix"
    r"|(?:bonus|deluxe)(?: track| edition| version)*"
)
# Only these words make a suffix a version: "(Part 2)" and "(Reprise)" are other songs.
_VERSION = re.compile(
    r"\b(?:re-?master(?:ed)?|version|edit|(?:re-?)?mix(?:ed)?|rmx|mono|stereo|acoustic|unplugged"
    r"|demo|instrumental|explicit|bonus|deluxe|re-?recorded|sessions?|outtake|take \d+"
    r"|alternate|alternative take|edition|dub|refix|rework(?:ed)?|revision)\b"
    r"|^(?:recorded )?live(?:$|\W+(?:at|in|on|from|\d+)\b|\s*[,/@:;-])|\blive$"
    r"|^(?:single|radio|original|extended|clean)$"
    r"|^with (?:strings|orchestra|vocals|lyrics)$"
)
_GUESTS = re.compile(rf"{GUEST}|with (?!(?:you|me|my|your|his|her|our|us|the|an?|no|some\w*)\b)")
_CLAUSES = re.compile(r" ?[/;] ?| - ")
# Between digits a mark may be the point of the title: 1.1 is not 11.
_SILENT = re.compile(r"[!?'\"`]|(?<!\d)\.|\.(?!\d)|,(?=\d{3})")
_BREAKS = re.compile(r"[()\[\]/,:;-]")


def parse_title(title: str) -> tuple[str, str]:
    """The song, and the version: empty for the usual one, however it was mastered or credited."""
    stem, rest, versions = plain(title), list[str](), list[str]()
    for _ in range(_MAX_SUFFIXES):
        if not (
            (stem.endswith((")", "]")) or " - " in stem) and (found := _SUFFIX.fullmatch(stem))
        ):
            break
        stem, suffix = found[1] or found[3], (found[2] or found[4] or "").strip()
        if _VERSION.search(suffix):
            clauses = _CLAUSES.split(suffix)
            versions[:0] = [each for each in clauses if not _SAME_PERFORMANCE.fullmatch(each)]
        elif not _GUESTS.match(suffix):
            rest.insert(0, suffix)
    song = " ".join([without_guests(stem, in_title=True), *rest])
    return _words(song) or song, _words(" ".join(versions)) if versions else ""


def _words(text: str) -> str:
    if text.replace(" ", "").isalnum():
        return text
    return " ".join(_BREAKS.sub(" ", _SILENT.sub("", text)).replace("&", " and ").split())
