"""A short run of `make chaos`, and the proof that its checker can fail."""

import os

import pytest

from tests.chaos.run import check, endure, staged
from tests.chaos.scene import frozen
from tests.instance import ROOT, Instance


async def test_faults_lose_nothing_unless_offsets_are_committed_early(tmp_path):
    segue = Instance(tmp_path / "home")
    paths = str(ROOT / "tests" / "chaos" / "early_commit"), segue.env.get("PYTHONPATH")
    segue.env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    async with staged(segue, seed=0) as scene:
        for fault in ("kill: centroids", "poison", "redis_out_of_memory", "freeze: centroids"):
            await endure(scene, fault)
        assert scene.traffic.outcomes["answered"] > 20

        (segue.home / "commit-early").touch()
        with frozen(await scene.process("redis")):
            await scene.traffic.scrobble(1)
            await scene.caught_up("centroids")
            (await scene.process("centroids")).kill()
        with pytest.raises(AssertionError, match="listens lost: 1"):
            await check(scene)
