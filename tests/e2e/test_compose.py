"""Checks the Compose file with Compose itself. No container is started."""

import json
import subprocess

import rattler

from segue.contracts.topics import SERVICES
from segue.settings import Settings
from tests.instance import ROOT


async def test_compose_runs_every_service_and_publishes_only_on_loopback(tmp_path):
    system = rattler.VirtualPackage.detect()
    found = await rattler.solve(
        [Settings().conda_channel], ["docker-compose"], virtual_packages=system
    )
    await rattler.install(found, tmp_path, show_progress=False)

    command = [tmp_path / "bin" / "docker-compose", "config", "--format", "json"]
    services = json.loads(subprocess.check_output(command, cwd=ROOT))["services"]

    assert [services[name]["command"] for name in SERVICES] == [["run", name] for name in SERVICES]
    assert {port["host_ip"] for each in services.values() for port in each.get("ports", [])} == {
        "127.0.0.1"
    }
    for name in services["gateway"]["environment"]:
        assert name.removeprefix("SEGUE_").lower() in Settings.model_fields
