"""A listener who calls the gateway: by plain HTTP, or through the real client libraries."""

import asyncio
import socket
from urllib.parse import quote, urlsplit
from uuid import uuid4

import httpx
import httpx2
import liblistenbrainz
import pylast

from segue.store.store import Store

T = 1_700_000_000
MBID = "0f6a1c52-7b1e-4c0d-9a55-3d2e8b7c4f10"


def listen(time=T, track="Tide", artist="Ana", album=None, **extras):
    metadata = {"artist_name": artist, "track_name": track, "additional_info": extras}
    if album is not None:
        metadata["release_name"] = album
    return {"track_metadata": metadata} | ({} if time is None else {"listened_at": time})


def refuse_other_hosts(monkeypatch):
    """Both libraries default to a public service. Each looks its host up before it connects."""
    look_up = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        assert host in ("127.0.0.1", b"127.0.0.1"), f"a test tried to reach {host}"
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    # A proxy on loopback would carry a request past that check.
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "*")


class _WithoutTls(httpx2.HTTPTransport):
    """pylast speaks only HTTPS, which a reverse proxy would take off."""

    def handle_request(self, request):
        request.url = request.url.copy_with(scheme="http")
        return super().handle_request(request)


class Caller(httpx.Client):
    def __init__(self, url, user, token):
        headers = {"Authorization": f"Token {token}"}
        super().__init__(base_url=url, headers=headers, trust_env=False, timeout=60, verify=False)
        self.url, self.user, self.token = url, user, token

    @classmethod
    def new(cls, instance, user=None, operator=False):
        user = user or f"Caller-{uuid4().hex[:8]}"

        async def add():
            async with Store.open(instance.settings) as store:
                return await store.accounts.add(user, operator=operator)

        return cls(instance.settings.http, user, asyncio.run(add()))

    def listenbrainz(self):
        client = liblistenbrainz.ListenBrainz(api_base_url=self.url)
        client.set_auth_token(self.token)
        return client

    def lastfm(self, password=None):
        return pylast._Network(
            name="Segue",
            homepage=self.url,
            ws_server=(urlsplit(self.url).netloc, "/2.0/"),
            api_key="any",
            api_secret="any",
            session_key=None,
            username=self.user,
            password_hash=pylast.md5(password or self.token),
            domain_names={},
            urls={},
            proxy={"https://": _WithoutTls()},
        )

    def submit(self, *listens, kind="import"):
        return self.post("/1/submit-listens", json={"listen_type": kind, "payload": listens})

    def call(self, method, **parameters):
        form = {"method": method, "sk": self.token, "format": "json", **parameters}
        return self.post("/2.0/", data=form)

    def ask(self, kind, **fields):
        return self.post("/v1/requests", json={"type": kind, "user": self.user, **fields})

    def edit(self, kind, **fields):
        return self.post("/v1/edits?wait=true", json={"type": kind, "user": self.user, **fields})

    def settle(self):
        self.post("/v1/scrobbles?wait=true", json=[]).raise_for_status()

    def own(self, what, **parameters):
        reply = self.get(f"/1/user/{quote(self.user, safe='')}/{what}", params=parameters)
        return reply.raise_for_status().json()["payload"]

    def stored(self):
        """Oldest first."""
        self.settle()
        return self.own("listens", count=1000)["listens"][::-1]

    def titles(self):
        return [each["track_metadata"]["track_name"] for each in self.stored()]

    def plays(self):
        self.settle()
        return sum(week["plays"] for week in self.ask("history").json()["weeks"])
