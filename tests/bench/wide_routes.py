"""A call to each route of the gateway."""

from functools import partial

import httpx


def calls(stage, case):
    """Names and functions. What they send is stored already, so it changes no history."""
    token = stage.segue.json("user", "add", case.user)["token"]
    address, headers = stage.segue.settings.http, {"Authorization": f"Token {token}"}
    with httpx.Client(base_url=address, headers=headers, timeout=60, trust_env=False) as client:

        def call(method, path, **options):
            return client.request(method, path.format(user=case.user), **options).raise_for_status()

        routes = [
            *(("GET", path, {}) for path in ("/healthz", "/readyz", "/openapi.json")),
            *_listenbrainz(call, case),
            *_own(case),
        ]
        for method, path, options in routes:
            yield f"{method} {path}", partial(call, method, path, **options)
        for method, form in _lastfm(call, case, token):
            yield f"POST /2.0/ {method}", partial(call, "POST", "/2.0/", data=form)


def _some(case):
    """One listen of the small listener, and as many as a request holds of the large one."""
    return case.listens.tail(1 if case.size == "small" else 1000).to_dicts()


def _listenbrainz(call, case):
    listens = [
        {
            "listened_at": each["listened_at"],
            "track_metadata": {"artist_name": each["artist"], "track_name": each["track"]},
        }
        for each in _some(case)
    ]
    oldest = call("GET", "/1/user/{user}/listens?count=1&min_ts=1").json()["payload"]["listens"][0]
    recording, page = {"recording_msid": oldest["recording_msid"]}, {"count": 5 * case.count}
    yield "GET", "/1/validate-token", {}
    yield "POST", "/1/submit-listens", {"json": {"listen_type": "import", "payload": listens}}
    yield "GET", "/1/user/{user}/listens", {"params": page}
    yield "GET", "/1/user/{user}/listen-count", {}
    yield "GET", "/1/user/{user}/playing-now", {}
    yield "POST", "/1/playing-now/delete", {"json": {}}
    yield "POST", "/1/feedback/recording-feedback", {"json": recording | {"score": 1}}
    yield "GET", "/1/feedback/user/{user}/get-feedback", {"params": page}
    # Only the first of these calls finds the listen.
    yield "POST", "/1/delete-listen", {"json": recording | {"listened_at": oldest["listened_at"]}}


def _own(case):
    user = {"user": case.user}
    yield "POST", "/v1/requests", {"json": {"type": "recommend", "count": case.count} | user}
    for query in ("", "?wait=true"):
        yield "POST", f"/v1/edits{query}", {"json": {"type": "love"} | user | case.song(0)}
        yield "POST", f"/v1/scrobbles{query}", {"json": _some(case)}
    yield "GET", "/v1/users/{user}/export", {}


def _lastfm(call, case, token):
    login = {"method": "auth.getMobileSession", "username": case.user, "password": token}
    key = call("POST", "/2.0/", data=login | {"format": "json"}).json()["session"]["key"]
    names = {"artist": "artist", "track": "track", "timestamp": "listened_at"}
    plays = {
        f"{name}[{place}]": listen[field]
        for place, listen in enumerate(_some(case)[:50])
        for name, field in names.items()
    }
    yield login["method"], login
    for method, fields in {
        "track.scrobble": plays,
        **dict.fromkeys(("track.updateNowPlaying", "track.love", "track.unlove"), case.song(0)),
        "user.getInfo": {},
        "user.getRecentTracks": {"limit": 5 * case.count},
    }.items():
        yield method, {"method": method, "sk": key} | fields
