import asyncio
import os
import signal
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest
from redis import AuthenticationError, Redis

from segue_cli.runtime.ports import choose_block
from segue_cli.runtime.processes import running
from tests.builders import MONDAY, scrobble
from tests.instance import Instance, eventually
from tests.integration.gateway.callers import Caller, listen


@pytest.fixture
def mirror():
    """A repository that has nothing, or under /tampered the wrong bytes."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path.startswith("/tampered") else 404)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_busy_port_is_named(tmp_path):
    port = choose_block()
    with socket.create_server(("127.0.0.1", port + 2)):
        error = Instance(tmp_path / "home", port=port).error("up", "--detach")
    assert f"Port {port + 2}, which redis needs, is busy" in error


def test_a_missing_java_is_named(tmp_path, mirror):
    instance = Instance(tmp_path / "home", cache=tmp_path / "cache", conda_channel=mirror)
    instance.env["PATH"] = str(tmp_path)
    assert "Java 17 or later is not on the PATH" in instance.error("up", "--detach")


@pytest.mark.parametrize(("path", "cause"), [("empty", "404"), ("tampered", "SHA256")])
def test_a_failed_download_is_named(tmp_path, mirror, path, cause):
    instance = Instance(
        tmp_path / "home", cache=tmp_path / "cache", maven_repository=f"{mirror}/{path}"
    )
    error = instance.error("up", "--detach")
    assert "Could not download Kafka" in error
    assert cause in error
    assert not list((tmp_path / "cache" / "kafka").rglob("*.jar"))


def test_servers_are_closed_by_default(segue):
    listening = [
        each.laddr.ip
        for _, process in running(segue.settings)
        for each in process.net_connections()
        if each.status == psutil.CONN_LISTEN
    ]
    assert len(listening) == 11
    assert {ip.removeprefix("::ffff:") for ip in listening} == {"127.0.0.1"}
    assert segue.settings.instance_file.stat().st_mode & 0o077 == 0
    assert (segue.home / "redis.conf").stat().st_mode & 0o077 == 0
    with pytest.raises(AuthenticationError):
        Redis("127.0.0.1", segue.settings.instance().port + 2).ping()


@pytest.mark.parametrize(
    ("name", "unsafe"), [("appendfsync", "everysec"), ("maxmemory-policy", "allkeys-lru")]
)
def test_a_redis_that_could_lose_listens_is_refused(segue, beside, name, unsafe):
    with Redis.from_url(segue.settings.redis, decode_responses=True) as redis:
        safe = redis.config_get(name)[name]
        redis.config_set(name, unsafe)
        try:
            assert f"`{name} {safe}`" in beside().error("run", "centroids")
        finally:
            redis.config_set(name, safe)


async def test_data_outlives_killed_servers_and_a_killed_supervisor(tmp_path):
    segue = Instance(tmp_path / "100% my home")
    with segue.running():
        ana = Caller(segue.settings.http, **segue.json("user", "add", "ana"))
        await segue.produce("scrobbles", [scrobble(MONDAY)])
        os.kill(segue.process("redis")["pid"], signal.SIGKILL)
        await segue.produce("scrobbles", [scrobble(MONDAY + 100)])
        (kafka := dict(running(segue.settings))["kafka"]).suspend()
        # No "ok" without Kafka's acknowledgement, so that scrobblers keep their queue.
        again = listen(MONDAY, artist="Low")
        play = {"artist": "Low", "track": "Tide", "timestamp": MONDAY}
        by_listenbrainz, by_lastfm = await asyncio.gather(
            asyncio.to_thread(ana.submit, again),
            asyncio.to_thread(ana.call, "track.scrobble", **play),
        )
        kafka.kill()
        assert (by_listenbrainz.status_code, by_lastfm.json()["error"]) == (503, 16)
        assert segue.settle()["listens"] == 2
        eventually(lambda: ana.submit(again).status_code == 200)

        dict(running(segue.settings))["supervisor"].kill()
        with subprocess.Popen([segue.command, "up"], env=segue.env, stderr=subprocess.PIPE) as up:
            assert b"is ready" in up.stderr.readline()
            assert segue.json("history", "ana")["listens"] == 2
            up.send_signal(signal.SIGINT)
        eventually(lambda: not running(segue.settings))
    assert "segue up" in segue.error("status")
