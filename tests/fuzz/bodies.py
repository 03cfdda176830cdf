"""The gateway answers any body without an error of its own, and sends on no dead letter."""

import asyncio
import time
from functools import cache
from unittest.mock import AsyncMock, Mock
from xml.etree import ElementTree

import httpx

from segue.contracts.scrobbles import parse_scrobbles, to_records
from segue.store.accounts import Account
from segue_gateway.app import build_app
from segue_gateway.rates import RateLimiter
from tests.fuzz.files import BRAINZ
from tests.fuzz.messages import MBID
from tests.fuzz.target import target
from tests.unit.reading import T, brainz

ANA = Account(user="ana", operator=False, issued=0, token_hash="", session_hashes=[])


@target(
    {"listen_type": "import", "payload": [BRAINZ, brainz(T - 9, duration="215")]},
    {"listen_type": "single", "payload": [BRAINZ]},
    {"listen_type": "playing_now", "payload": [brainz(None)]},
)
def listenbrainz_bodies(body):
    reply, sent = _post("/1/submit-listens?return_msid=true", body)
    if reply.status_code != 200:
        assert (reply.json()["code"], sent) == (400, [])


@target(
    f"method=track.scrobble&sk=k&artist[0]=Low&track[0]=Tide&timestamp[0]={T}&album[0]=Sea"
    f"&duration[0]=215&mbid[0]={MBID}&artist[1]=Low&track[1]=Ebb&timestamp[1]={T - 300}",
    f"method=track.scrobble&sk=k&format=json&artist=Low&track=Tide&timestamp={T}",
    "method=track.updateNowPlaying&sk=k&artist=Low&track=Tide&duration=215",
    "method=track.love&sk=k&artist=Low&track=Tide",
    "method=auth.getMobileSession&username=ana&password=k",
)
def lastfm_bodies(body):
    if b"user." in body.lower():  # those methods read the store
        return
    reply, sent = _post("/2.0/", body)
    if "json" in reply.headers["content-type"]:
        counts = reply.json().get("scrobbles", {}).get("@attr", {})
    else:
        counts = getattr(ElementTree.fromstring(reply.content).find("scrobbles"), "attrib", {})
    assert int(counts.get("accepted", 0)) == len(sent)


@cache
def _app():
    return build_app(Mock(), None)


def _post(path, body):
    """The reply, and the scrobbles that went to Kafka."""
    app, sent = _app(), []

    async def take(scrobbles, **_):
        sent.extend(scrobbles)

    async def ana(*_, **__):
        return ANA

    async def post():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            headers = {"Authorization": "Token k"}
            return await client.post(f"http://127.0.0.1{path}", content=body, headers=headers)

    backend = app.state.backend
    backend.rates, backend.client.scrobble = RateLimiter(1), take
    backend.store.accounts.holding = backend.store.accounts.named = ana
    backend.client.edit = backend.store.playing.set = AsyncMock()
    reply = asyncio.run(post())
    assert reply.status_code < 500
    now = int(time.time())
    assert [each for it in to_records(sent) for each in parse_scrobbles(it, now)[0]] == sent
    return reply, sent
