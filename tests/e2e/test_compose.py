"""Checks the Compose file with Compose itself. No container is started."""

import asyncio
import json
import re
import subprocess
from pathlib import Path

import pytest
import rattler

from segue.contracts.topics import SERVICES
from segue.settings import Settings
from tests.instance import ROOT


@pytest.fixture(scope="module")
def containers(tmp_path_factory):
    async def install(prefix):
        system, channels = rattler.VirtualPackage.detect(), [Settings().conda_channel]
        found = await rattler.solve(channels, ["docker-compose"], virtual_packages=system)
        await rattler.install(found, prefix, show_progress=False)

    asyncio.run(install(prefix := tmp_path_factory.mktemp("compose")))
    command = [prefix / "bin" / "docker-compose", "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT))["services"]


def test_every_service_runs_where_prometheus_looks_for_it(containers):
    scraping = (ROOT / "deploy/prometheus/prometheus.yml").read_text()
    for name in SERVICES:
        assert containers[name]["command"] == ["run", name]
        assert f"port: {containers[name]['environment']['SEGUE_METRICS_PORT']}\n" in scraping
    for name in containers["gateway"]["environment"]:
        assert name.removeprefix("SEGUE_").lower() in Settings.model_fields


def test_ports_are_published_only_on_loopback(containers):
    hosts = {port["host_ip"] for each in containers.values() for port in each.get("ports", [])}
    assert hosts == {"127.0.0.1"}


def test_whatever_keeps_running_is_pinned_checked_and_not_root_and_has_a_volume(containers):
    for name in containers.keys() - {"password"}:
        container = containers[name]
        assert "build" in container or re.search(r":v?\d+\.\d+\.\d+$", container["image"])
        assert container["healthcheck"]["test"]
        assert container["user"] not in ("root", "0")
        assert any(
            it["type"] == "volume" and not it.get("read_only") for it in container["volumes"]
        )
        for mount in container["volumes"]:
            assert mount["type"] == "volume" or (
                mount["read_only"] and Path(mount["source"]).is_dir()
            )


def test_passwords_are_generated_once(containers, tmp_path):
    def generate():
        script = containers["password"]["command"][0].replace("$$", "$")
        subprocess.run(["sh", "-ec", script], cwd=tmp_path / "secrets", check=True)
        return [(folder / "password").read_text() for folder in folders]

    folders = [tmp_path / mount["target"][1:] for mount in containers["password"]["volumes"]]
    for folder in folders:
        folder.mkdir()
    redis, grafana = generate()
    assert generate() == [redis, grafana]
    assert redis != grafana
    assert re.fullmatch("[0-9a-f]{48}", grafana)
    assert f"requirepass {redis}\n" in (tmp_path / "secrets/redis.conf").read_text()
    assert "GF_SECURITY_ADMIN_PASSWORD__FILE" in containers["grafana"]["environment"]
