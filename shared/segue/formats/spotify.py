"""Spotify's extended streaming history, and the shorter one of its account data.

Only the listen is taken from a row, which also holds an IP address, a country and a device.
"""

from datetime import UTC, datetime
from typing import Any

from segue.formats.chunks import Entry, left_out
from segue.formats.loose import number

_MIN_SECONDS = 30
_SPOKEN = ("episode_name", "spotify_episode_uri", "audiobook_title", "podcastName", "episodeName")


def extended_entry(row: dict[str, Any]) -> Entry:
    if row.get("incognito_mode") is True:
        return left_out("private", "played in a private session", row.get("ts"))
    names = {
        "artist": row.get("master_metadata_album_artist_name"),
        "track": row.get("master_metadata_track_name"),
        "album": row.get("master_metadata_album_album_name"),
    }
    return _entry(row, names, row.get("ts"), row.get("ms_played"))


def account_entry(row: dict[str, Any]) -> Entry:
    names = {"artist": row.get("artistName"), "track": row.get("trackName")}
    if names == {"artist": "Unknown Artist", "track": "Unknown Track"}:
        return left_out("missing_field", "Spotify does not know the track", row["endTime"])
    return _entry(row, names, row["endTime"], row["msPlayed"])


def _entry(row: dict[str, Any], names: dict[str, Any], end: Any, milliseconds: Any) -> Entry:
    if not names["track"] and any(map(row.get, _SPOKEN)):
        return left_out("podcast", "a podcast or an audiobook", end)
    played, finished = number(milliseconds), row.get("reason_end") == "trackdone"
    seconds = round(played / 1000) if played else 0
    # Spotify's own `skipped` is also set for a track that was left in its last second.
    if names["track"] and played is not None and played < (1 if finished else _MIN_SECONDS * 1000):
        return left_out("too_short", f"played for {seconds} s", names["artist"], names["track"])
    return names | {"listened_at": _start(end, seconds), "duration": seconds if finished else None}


def _start(end: Any, seconds: int) -> Any:
    """Spotify stamps the end of a play, in UTC. What is no time is left for the caller to judge."""
    try:
        moment = datetime.fromisoformat(end)
    except (TypeError, ValueError):
        return end
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()) - seconds
