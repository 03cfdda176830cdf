"""Tells by its shape which service a JSON object comes from, and gives its listens."""

from collections.abc import Iterable, Iterator
from typing import Any

from segue.catalogue.credits import credit
from segue.formats import lastfm, spotify
from segue.formats.chunks import Entry
from segue.formats.faults import Unrecognised
from segue.formats.listenbrainz import scrobble_fields
from segue.formats.loose import at

# Maloja's export; a submission to ListenBrainz, a page of its API, and that page's payload.
_LISTS = (("scrobbles",), ("payload",), ("payload", "listens"), ("listens",))


def listens_in(value: dict[str, Any]) -> Iterable[Entry] | None:
    """None for an object of no known shape. Raises Unrecognised for one that is no history."""
    if (entry := _listen(value)) is not None:
        return [entry]
    if "artist" in value:
        return None
    if "recenttracks" in value or isinstance(value.get("track"), list) or "@attr" in value:
        return lastfm.page_entries(value.get("recenttracks", value))
    for path in _LISTS:
        if isinstance(items := at(value, *path), list):
            return _each(items)
    if "lovedtracks" in value:
        raise Unrecognised("Last.fm's loved tracks, whose dates are not those of listens.")
    if "error" in value and value.keys() <= {"error", "message", "code", "links"}:
        cause = ascii(value.get("message") or value["error"])[:200]
        raise Unrecognised(f"a service's error message, and no history: {cause}.")
    return None


def _each(items: list[Any]) -> Iterator[Entry]:
    for item in items:
        yield (_listen(item) if isinstance(item, dict) else None) or {}


def _listen(value: dict[str, Any]) -> Entry | None:
    # Loves and pins have `track_metadata` too, but neither of these times.
    if "track_metadata" in value and ("listened_at" in value or "timestamp" in value):
        when = value.get("listened_at", value.get("timestamp"))
        return scrobble_fields(value) | {"listened_at": when, "user": value.get("user_name")}
    if "master_metadata_track_name" in value:
        return spotify.extended_entry(value)
    if "endTime" in value and "msPlayed" in value:
        return spotify.account_entry(value)
    if isinstance(value.get("track"), dict) and "time" in value:
        return _maloja(value["time"], value["track"])
    if isinstance(value.get("artist"), dict) and "name" in value and "album" in value:
        return lastfm.track_entry(value)
    return None


def _maloja(time: object, track: dict[str, Any]) -> Entry:
    album = track.get("album")
    return {
        "listened_at": time,
        "artist": credit(None, track.get("artists")),
        "track": track.get("title"),
        "album": album if isinstance(album, str) else at(album, "albumtitle"),
        "duration": track.get("length"),
    }
