import json
import re

import pytest

from segue.client import Client
from segue.contracts.scrobbles import Scrobble
from segue.errors import BadRequest
from tests.builders import scrobble
from tests.integration.gateway.callers import Caller, listen

SONGS = [{"artist": "Ana", "track": "Tide"}]


def test_replies_are_those_of_the_command(segue):
    with Caller.new(segue, "simulated_003") as caller:
        over_http = caller.ask("recommend", count=5).json()
        assert over_http == segue.json("recommend", caller.user, "-n", 5)
        song = {name: over_http["items"][0][name] for name in ("artist", "track")}
        assert caller.ask("recommend", user=None, like=[song]).json()["items"]
        assert caller.ask("playlist", seed=song, count=5).json()["items"]


def test_errors_keep_their_codes(ana):
    replies = [
        ana.ask("history"),
        ana.ask("recommend", cuont=5),
        ana.ask("history", deadline="2020-01-01T00:00:00Z"),
        ana.post("/v1/scrobbles", json=[scrobble(user=ana.user), scrobble(5, user=ana.user)]),
        ana.post("/v1/edits", content=b" " * 1_000_001),
        ana.get("/v1/nothing"),
    ]
    assert [(each.status_code, each.json()["error"]["code"]) for each in replies] == [
        (404, "unknown_user"),
        (400, "bad_request"),
        (503, "deadline_exceeded"),
        (400, "bad_request"),
        (413, "too_large"),
        (404, "not_found"),
    ]
    assert ana.stored() == []


def test_a_token_reaches_only_its_own_listener(ana, bo):
    bo.submit(listen())
    paths = [f"/1/user/{bo.user}/{what}" for what in ("listens", "listen-count", "playing-now")]
    paths += [f"/1/feedback/user/{bo.user}/get-feedback", f"/v1/users/{bo.user}/export"]
    refused = [
        *map(ana.get, paths),
        *(ana.ask(kind, user=bo.user) for kind in ("history", "preferences", "recommend")),
        *(ana.ask("programmes", user=owner) for owner in (bo.user, None)),
        ana.ask("playlist", group=[bo.user]),
        ana.ask("playlist", user=None, group=[bo.user, ana.user]),
        ana.edit("erase_listener", user=bo.user),
        ana.edit("love", user=bo.user, artist="Ana"),
        ana.edit("save_playlist", user=None, title="Mine", entries=SONGS),
        ana.edit("delete_playlist", user=None, title="Mine"),
        ana.post("/v1/scrobbles", json=[scrobble(user=ana.user), scrobble(user=bo.user)]),
        ana.post("/v1/requests", json={"type": "train"}),
        ana.post("/v1/requests", json={"type": "use_model", "model": "v000001"}),
    ]
    assert [each.status_code for each in refused] == [403] * len(refused)
    assert ana.ask("programmes").json()["total"] == 0
    assert bo.titles() == ["Tide"]


def test_an_operator_reaches_everybody_and_the_trainer(operator):
    assert operator.ask("history", user="simulated_001").json()["listens"] > 0
    assert operator.get("/1/user/simulated_001/listens").json()["payload"]["count"] == 25
    assert operator.post("/v1/requests", json={"type": "train", "only_if_due": True}).json()[
        "model"
    ]


def test_every_route_is_described_and_needs_a_token(ana):
    del ana.headers["Authorization"]
    document = ana.get("/openapi.json").json()
    named = set(re.findall(r"#/components/schemas/([\w-]+)", json.dumps(document)))
    assert {"Recommend", "Love", "Scrobble"} <= named <= document["components"]["schemas"].keys()
    statuses = {
        path: ana.request(method, path.replace("{user}", ana.user)).status_code
        for path, methods in document["paths"].items()
        for method in methods
    }
    assert {path for path, status in statuses.items() if status != 401} == {
        "/1/validate-token",
        "/2.0/",
    }
    assert {ana.get(path).status_code for path in ("/healthz", "/readyz")} == {200}


def test_no_viewer_brings_foreign_scripts_to_the_origin_of_the_page(ana):
    assert {ana.get(path).status_code for path in ("/docs", "/redoc")} == {404}


@pytest.mark.parametrize(
    ("fault", "message"),
    [({"artist": "\1" * 999, "track": "\1" * 999}, "10,240"), ({"time": 4 * 10**9}, "future")],
)
async def test_what_would_be_a_dead_letter_is_refused_with_its_neighbours(
    segue, ana, fault, message
):
    plays = [scrobble(user=ana.user), scrobble(user=ana.user, **fault)]
    reply = ana.post("/v1/scrobbles", json=plays)
    assert reply.status_code == 400
    assert message in reply.json()["error"]["message"]
    async with Client(segue.settings) as client:
        with pytest.raises(BadRequest, match=f"Scrobble 1: .*{message}"):
            await client.scrobble(Scrobble(**each) for each in plays)
    assert ana.stored() == []


def test_a_web_page_may_call_and_requests_are_counted(segue, ana):
    page = {"Origin": "http://127.0.0.1:1"}
    wish = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    assert ana.options("/1/submit-listens", headers=page | wish).status_code == 200
    reply = ana.get("/1/validate-token", headers=page)
    assert "X-RateLimit-Reset-In" in reply.headers["Access-Control-Expose-Headers"]
    assert segue.metric(
        "gateway", "segue_http_requests_total", route="validate_token", status="200"
    )
    assert segue.json("status")["http"] == ana.url
