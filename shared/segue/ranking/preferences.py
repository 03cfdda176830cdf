"""A listener's feedback, in words."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Literal

from segue.catalogue.resolution import artist_key, song_key
from segue.catalogue.spellings import Spelling
from segue.contracts.replies import Preference
from segue.history.feedback import FOR_GOOD, Feedback, Kind
from segue.ranking.repertoire import Repertoire

_KINDS: dict[int, Literal["rating", "block", "left_out"]] = {
    Kind.SONG_RATING: "rating",
    Kind.ARTIST_RATING: "rating",
    Kind.SONG_BLOCK: "block",
    Kind.ARTIST_BLOCK: "block",
    Kind.LEFT_OUT: "left_out",
}


def describe(
    feedback: Feedback, spellings: Mapping[int, Spelling], repertoire: Repertoire | None
) -> list[Preference]:
    """Without a repertoire there is no model, and no telling whether a name is known."""
    columns = feedback.kind, feedback.spelling, feedback.value, feedback.appended
    preferences = []
    for number, spelling, value, appended in zip(*(c.tolist() for c in columns), strict=True):
        kind, music = _KINDS[number], spellings[spelling]
        ends = kind == "block" and value != FOR_GOOD
        preference = Preference(
            kind=kind,
            artist=music.artist,
            track=music.track or None,
            stars=value if kind == "rating" else None,
            until=datetime.fromtimestamp(value, UTC) if ends else None,
            since=datetime.fromtimestamp(appended / 1000, UTC),
            recognised=_has(repertoire, music) if repertoire else None,
        )
        preferences.append(preference)
    return preferences


def _has(repertoire: Repertoire, music: Spelling) -> bool:
    if music.track:
        return bool(repertoire.songs([song_key(music.artist, music.track)])[0] >= 0)
    return bool(repertoire.artists([artist_key(music.artist)])[0] >= 0)
