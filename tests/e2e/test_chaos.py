"""A short run of `make chaos`, and the proof that its checker can fail."""

import os

import pytest

from tests.chaos.run import endure, staged
from tests.instance import ROOT, Instance


async def test_nothing_is_lost_under_a_few_faults(tmp_path):
    async with staged(Instance(tmp_path / "home"), seed=0) as scene:
        assert (await endure(scene, "kill: centroids"))["unfinished"]
        for fault in ("poison", "redis_out_of_memory", "freeze: centroids", "kill_server: redis"):
            await endure(scene, fault)
        assert scene.traffic.outcomes["answered"] > 20


async def test_the_checker_finds_what_an_early_commit_loses(tmp_path):
    segue = Instance(tmp_path / "home")
    paths = str(ROOT / "tests" / "chaos" / "early_commit"), segue.env.get("PYTHONPATH")
    segue.env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    async with staged(segue, seed=0) as scene:
        with pytest.raises(AssertionError, match="listens are lost"):
            await endure(scene, "kill: centroids")
