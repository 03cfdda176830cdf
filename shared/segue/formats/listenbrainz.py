"""ListenBrainz's listen object, to and from a scrobble."""

from typing import Any

from segue.catalogue.credits import credit, mbid
from segue.contracts.scrobbles import Scrobble
from segue.formats.loose import at, number

# ListenBrainz refuses a listen that is longer.
_MAX_MILLISECONDS = 24 * 86_400_000


def to_scrobble(listen: object, user: str) -> Scrobble:
    """Raises pydantic's ValidationError. A time that is merely after now is not refused here."""
    return Scrobble.model_validate(scrobble_fields(listen) | {"user": user})


def scrobble_fields(listen: object) -> dict[str, Any]:
    """A scrobble's fields but `user`, unchecked. Takes any JSON, and drops faulty extras."""
    metadata = at(listen, "track_metadata")
    sent, mapped = at(metadata, "additional_info"), at(metadata, "mbid_mapping")
    milliseconds = number(at(sent, "duration_ms"))
    return {
        "listened_at": at(listen, "listened_at"),
        "artist": credit(at(metadata, "artist_name"), at(sent, "artist_names")),
        "track": at(metadata, "track_name"),
        "album": at(metadata, "release_name"),
        "duration": milliseconds / 1000 if milliseconds else number(at(sent, "duration")),
        "artist_mbid": mbid(at(sent, "artist_mbids", 0)) or mbid(at(mapped, "artist_mbids", 0)),
        "track_mbid": mbid(at(sent, "recording_mbid")) or mbid(at(mapped, "recording_mbid")),
        "track_id": at(sent, "segue_track_id"),
        "skipped": at(sent, "segue_skipped"),
    }


def to_listen(scrobble: Scrobble) -> dict[str, Any]:
    """A listen that ListenBrainz takes, and that `to_scrobble` turns back."""
    artist_mbid, milliseconds = mbid(scrobble.artist_mbid), round((scrobble.duration or 0) * 1000)
    extras = _present(
        duration_ms=milliseconds if 0 < milliseconds <= _MAX_MILLISECONDS else None,
        artist_mbids=[artist_mbid] if artist_mbid else None,
        recording_mbid=mbid(scrobble.track_mbid),
        segue_track_id=scrobble.track_id,
        segue_skipped=scrobble.skipped,
    )
    metadata = _present(
        artist_name=scrobble.artist,
        track_name=scrobble.track,
        release_name=scrobble.album,
        additional_info=extras or None,
    )
    return {"listened_at": scrobble.listened_at, "track_metadata": metadata}


def _present(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}
