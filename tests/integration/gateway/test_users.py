"""`segue user`, and what is left of a listener who was erased."""

import asyncio
import io
import json
import socket
import subprocess
from contextlib import suppress
from zipfile import ZipFile

import numpy as np
from redis import Redis

from segue.contracts.topics import Topic
from segue.history.listens import listener_id
from segue.simulation.listeners import simulate
from segue.store.store import Store
from segue_cli.runtime.ports import choose_block
from tests.instance import eventually
from tests.integration.gateway.callers import MBID, Caller, T, listen
from tests.integration.test_state import rewind

SONGS = [{"artist": "Ana", "track": "Tide"}, {"artist": "Bo", "track": "Ebb"}]


def test_a_new_token_comes_with_the_link_to_its_page(segue):
    _, token, _, link = segue.run("user", "add", "Linked").splitlines()
    assert link == f"{segue.settings.http}/#token={token}"


def test_a_rotated_token_ends_its_sessions(segue):
    old = Caller(segue.settings.http, **segue.json("user", "add", " Rota "))
    session = old.lastfm().session_key
    assert "rotate-token" in segue.error("user", "add", "Rota")

    new = Caller(old.url, **segue.json("user", "rotate-token", "Rota"))

    assert (old.submit(listen()).status_code, new.submit(listen()).status_code) == (401, 200)
    assert old.call("user.getInfo", sk=session).json()["error"] == 9
    new.settle()
    assert {"user": "Rota", "listens": 1, "access": "listener"} in segue.json("user", "list")[
        "users"
    ]
    assert not files_holding(segue, old.token, new.token, session)


def test_an_export_brings_everything_back(segue, ana, bo, tmp_path):
    ana.submit(
        listen(T, album="Sea", duration=240, recording_mbid=MBID),
        listen(T),
        listen(T + 5_000_000, '=1+"1"\n', "Björk"),
    )
    ana.edit("love", **SONGS[0])
    ana.edit("block", artist="Cy", until="2099-01-01T00:00:00Z")
    ana.edit("leave_out", artist="Di")
    ana.edit("shown", items=SONGS)
    ana.edit("save_playlist", title="Mine", entries=SONGS)

    lines = segue.run("user", "export", ana.user)
    segue.run("user", "export", ana.user, "--output", path := tmp_path / "all.zip")
    files = export_of(ana)
    assert files == unzipped(path.read_bytes())
    assert files["listens/2023/11.jsonl"] + files["listens/2024/1.jsonl"] == lines
    assert json.loads(files["feedback.jsonl"])["recording_mbid"] == MBID
    assert path.stat().st_mode & 0o077 == 0
    edits = list(map(json.loads, files["edits.jsonl"].splitlines()))
    assert [it["type"] for it in edits] == ["rate", "block", "leave_out", "shown", "save_playlist"]

    report = segue.json("import", path, "--user", bo.user)
    assert (report["read"], report["accepted"]) == (2, 2)
    bo.submit(*map(json.loads, lines.splitlines())).raise_for_status()
    for edit in edits:
        bo.post("/v1/edits", json=edit | {"user": bo.user}).raise_for_status()
    copied = {name: text.replace(bo.user, ana.user) for name, text in export_of(bo).items()}
    # This one says when each rating was made.
    assert copied | {"feedback.jsonl": ""} == files | {"feedback.jsonl": ""}
    assert "Nothing is stored" in segue.error("user", "export", "nobody")


def test_one_listen_of_a_second_is_deleted(segue, ana):
    ana.submit(listen(T, "Tide"), listen(T, "Ebb"))
    assert "Ana - Ebb" in segue.error("user", "delete-listen", ana.user, T)
    segue.run("user", "delete-listen", ana.user, "2023-11-14T22:13:20", "--track", "ebb")
    assert ana.titles() == ["Tide"]


def test_an_erasure_by_any_way_ends_the_token(segue, ana, bo):
    bo.submit(listen(None), kind="playing_now")
    with Redis.from_url(segue.settings.redis) as redis:
        listener = listener_id(ana.user)
        redis.hset(bookmarks := f"segue:{{{listener % 256}}}:bookmarks:{listener}", "account", "[]")
        assert ana.edit("erase_listener").json() == {"ok": True}
        assert not redis.exists(bookmarks)
    assert ana.submit(listen()).status_code == 401
    asyncio.run(segue.produce("edits", [{"type": "erase_listener", "user": bo.user}]))
    eventually(lambda: not bo.get("/1/validate-token").json()["valid"])
    with Caller.new(segue, bo.user) as again:
        assert again.own("playing-now")["count"] == 0


def test_an_upload_that_outlasts_an_erasure_is_refused(ana, operator):
    def slowly():
        yield b'{"listen_type": "single", '
        operator.edit("erase_listener", user=ana.user).raise_for_status()
        yield b'"payload": [%s]}' % json.dumps(listen()).encode()

    assert ana.post("/1/submit-listens", content=slowly()).status_code == 401


def test_a_spelling_that_is_sent_during_a_sweep_stays(segue, ana):
    ana.submit(listen(T, "Swept"), listen(T, "Sent again"))
    for track in ana.titles():
        ana.edit("delete_listen", listened_at=T, artist="Ana", track=track)

    async def sweep():
        async with Store.open(segue.settings) as store:
            again = {
                i: it for i, it in (await store.spellings.all()).items() if "again" in it.track
            }
            await store.sweeper.sweep(lambda: store.spellings.add(again))
            return {each.track for each in (await store.spellings.all()).values()}

    assert asyncio.run(sweep()) & {"Swept", "Sent again"} == {"Sent again"}


def test_an_erased_listener_leaves_no_trace_even_after_a_replay(segue, beside):
    listens = simulate(listeners=48, weeks=60, plays_a_week=6, seed=1).listens.to_dicts()
    name = "Zelda Quill"
    secrets = [name, "Voice memo", "Secret crush", "Our songs", "Humming along"]
    with beside(auto_train="false").running() as own:
        asyncio.run(own.produce("scrobbles", [listens[n::20] for n in range(20)]))
        own.run("train")
        users = sorted({each["user"] for each in listens})
        twin = next(each for each in users if all(derived_from(own, each)))
        zelda = Caller.new(own, name)
        hers = [each | {"user": name} for each in listens if each["user"] == twin]
        zelda.post("/v1/scrobbles", json=hers).raise_for_status()
        zelda.submit(listen(T, "Voice memo"))
        zelda.submit(listen(None, "Humming along"), kind="playing_now")
        zelda.edit("love", artist="Secret crush")
        zelda.edit("save_playlist", title="Our songs", entries=SONGS, shared=True)
        with Caller.new(own, operator=True) as operator:
            operator.edit("love", artist="Only rated")
        own.attempt("train")
        assert stored_among(own, secrets) == secrets
        assert all(derived_from(own, name))

        assert own.json("user", "erase", name)["listens"] == len(hers) + 1

        assert stored_among(own, secrets) == ["Voice memo", "Secret crush"]  # they name nobody
        assert not any(derived_from(own, name)[:-1])
        assert zelda.submit(listen()).status_code == 401

        newcomer = Caller.new(own, operator.user + "2")
        newcomer.edit("erase_listener")
        newcomer = Caller.new(own, newcomer.user)
        own.run("down")
        asyncio.run(rewind(own, "centroids", Topic.SCROBBLES, Topic.IMPORTS, Topic.EDITS))
        asyncio.run(rewind(own, "gateway", Topic.EDITS))
        own.run("up", "--detach")
        own.settle()
        assert own.metric("centroids", "segue_listens_total") > len(listens)
        assert newcomer.get("/1/validate-token").json()["valid"]
        assert "no listens" in own.error("recommend", name)
        assert "Nothing is stored" in own.error("user", "erase", name)

        own.attempt("train")  # whether or not the new model takes over
        assert stored_among(own, [*secrets, "Only rated"]) == ["Only rated"]
        assert not any(derived_from(own, name))
        assert not files_holding(own, *secrets)
        eventually(lambda: not files_holding(segue, *secrets, only="redis"))
        assert own.json("status")["listens"] == len(listens)


def test_a_gateway_alone_takes_its_address_and_rate_from_settings(beside):
    port = choose_block()
    alone = beside(http_port=port, rate_limit=3, public_url=f"http://127.0.0.1:{port}/segue/")
    with socket.create_server(("127.0.0.1", port)):
        assert "SEGUE_HTTP_PORT" in alone.error("run", "gateway")
    with subprocess.Popen(
        [alone.command, "run", "gateway"], env=alone.env, stderr=subprocess.PIPE
    ) as gateway:
        try:
            next(line for line in gateway.stderr if b"HTTP on" in line)
            ana, bo = Caller.new(alone), Caller.new(alone)
            assert ana.url == f"http://127.0.0.1:{port}/segue"
            assert ana.get("/openapi.json").json()["servers"] == [{"url": "/segue"}]
            # Seven requests fall into two windows at most.
            replies = [ana.submit(listen()) for _ in range(7)]
            refused = next(each for each in replies if each.status_code == 429)
            assert refused.headers["X-RateLimit-Remaining"] == "0"
            assert 1 <= int(refused.headers["Retry-After"]) <= 10
            assert bo.submit(listen()).headers["X-RateLimit-Remaining"] == "2"
            assert 29 in [bo.call("user.getInfo").json().get("error") for _ in range(7)]
        finally:
            gateway.terminate()
    assert gateway.returncode == 0


def export_of(caller):
    return unzipped(caller.get(f"/v1/users/{caller.user}/export").raise_for_status().content)


def unzipped(data):
    with ZipFile(io.BytesIO(data)) as files:
        return {name: files.read(name).decode() for name in files.namelist()}


def stored_among(instance, texts):
    with Redis.from_url(instance.settings.redis) as redis:
        keys = list(redis.scan_iter(f"{instance.settings.namespace}:*", 10_000, "hash"))
        pipeline = redis.pipeline()
        for key in keys:
            pipeline.hgetall(key)
        everything = repr([keys, pipeline.execute()])
    return [text for text in texts if text in everything]


def derived_from(instance, user):
    """Whether the listener is in the weeks, the transitions, the index and the model's files."""

    async def look(listener):
        async with Store.open(instance.settings) as store:
            version = await store.models.serving()
            tables = [
                (await store.tastes.weeks(version, [listener]))[0].listener,
                (await store.tastes.transitions(version)).listener,
                (await store.snapshots.read(version)).refined.listener,
                store.files.model(version).expertise.listeners,
            ]
            return [bool(np.isin(listener, each)) for each in tables]

    return asyncio.run(look(listener_id(user)))


def files_holding(instance, *texts, only=""):
    """Kafka's files are left out: its retention empties them."""
    found = []
    for path in (instance.home / only).rglob("*"):
        if path.relative_to(instance.home).parts[0] != "kafka":
            with suppress(FileNotFoundError, IsADirectoryError):  # Redis replaces its files
                data = path.read_bytes()
                found += [path for text in texts if text.encode() in data]
    return found
