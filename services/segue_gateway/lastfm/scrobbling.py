"""The methods that write."""

import re
import time
from collections import defaultdict
from typing import NamedTuple, TypeAlias

from segue.catalogue.credits import mbid
from segue.contracts.edits import ClearRating, Love
from segue.contracts.scrobbles import Scrobble
from segue.errors import BadRequest
from segue_gateway.backend import PATIENCE_SECONDS, Backend
from segue_gateway.lastfm.documents import Document
from segue_gateway.plays import judge

Parameters: TypeAlias = dict[str, str]

MAX_PLAYS = 50
_OF_A_PLAY = re.compile(
    r"(artist|track|timestamp|album|albumArtist|mbid|duration)(?:\[(\d{1,9})])?"
)


class _Ignored(NamedTuple):
    code: int
    message: str


async def scrobble(backend: Backend, user: str, parameters: Parameters) -> Document:
    """A faulty play is reported as ignored, and its neighbours are taken."""
    numbered: dict[int, Parameters] = defaultdict(dict)
    for name, value in parameters.items():
        if match := _OF_A_PLAY.fullmatch(name):
            numbered[int(match[2] or 0)][match[1]] = value
    if not 1 <= len(numbered) <= MAX_PLAYS:
        raise BadRequest(f"Send 1 to {MAX_PLAYS} plays, each with artist, track and timestamp.")
    plays = [numbered[number] for number in sorted(numbered)]
    verdicts = [_judge(user, play) for play in plays]
    accepted = [each for each in verdicts if isinstance(each, Scrobble)]
    await backend.client.scrobble(accepted, timeout=PATIENCE_SECONDS)
    echoes = [
        _echo(play, verdict) | {"timestamp": play.get("timestamp", "")}
        for play, verdict in zip(plays, verdicts, strict=True)
    ]
    counts = {"accepted": len(accepted), "ignored": len(plays) - len(accepted)}
    return {"scrobbles": {"@attr": counts, "scrobble": echoes if len(echoes) > 1 else echoes[0]}}


async def update_now_playing(backend: Backend, user: str, parameters: Parameters) -> Document:
    await backend.store.playing.set(playing := _song(user, parameters))
    return {"nowplaying": _echo(parameters, playing)}


async def love(backend: Backend, user: str, parameters: Parameters) -> Document:
    return await _rate(backend, Love, _song(user, parameters))


async def unlove(backend: Backend, user: str, parameters: Parameters) -> Document:
    return await _rate(backend, ClearRating, _song(user, parameters))


async def _rate(backend: Backend, kind: type[Love | ClearRating], song: Scrobble) -> Document:
    edit = kind(user=song.user, artist=song.artist, track=song.track)
    await backend.client.edit(edit, timeout=PATIENCE_SECONDS)
    return {}


def _song(user: str, parameters: Parameters) -> Scrobble:
    verdict = _judge(user, parameters | {"timestamp": str(int(time.time()))})
    if isinstance(verdict, _Ignored):
        raise BadRequest(verdict.message)
    return verdict


def _judge(user: str, play: Parameters) -> Scrobble | _Ignored:
    fields = {name: play.get(name) for name in ("artist", "track", "album", "duration")} | {
        "user": user,
        "listened_at": play.get("timestamp"),
        "track_mbid": mbid(play.get("mbid")),
    }
    verdict = judge(lambda: Scrobble.model_validate(fields), int(time.time()))
    if isinstance(verdict, Scrobble):
        return verdict
    field, problem = verdict
    if field != "listened_at":
        return _Ignored(1 if field == "artist" else 2, f"{field}: {problem}")
    is_too_new = "future" in problem or "milliseconds" in problem
    return _Ignored(4 if is_too_new else 3, f"timestamp: {problem}")


def _echo(play: Parameters, verdict: Scrobble | _Ignored) -> Document:
    code, message = verdict if isinstance(verdict, _Ignored) else (0, "")
    names = ("track", "artist", "album", "albumArtist")
    echo: Document = {name: {"corrected": "0", "#text": play.get(name, "")} for name in names}
    return echo | {"ignoredMessage": {"code": str(code), "#text": message}}
