"""A short run of `make chaos`, and the proof that its checker can fail."""

import os

import pytest

from tests.chaos.run import endure, staged
from tests.instance import ROOT, Instance


async def test_nothing_is_lost_under_a_few_faults(tmp_path):
    async with staged(Instance(tmp_path / "home"), seed=0) as scene:
        for fault in ("kill: centroids", "poison", "redis_out_of_memory", "freeze: centroids"):
            await endure(scene, fault)
        assert scene.traffic.outcomes["answered"] > 20


async def test_the_checker_finds_what_an_early_commit_loses(tmp_path):
    segue = Instance(tmp_path / "home")
    paths = str(ROOT / "tests" / "chaos" / "early_commit"), segue.env.get("PYTHONPATH")
    segue.env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    async with staged(segue, seed=0) as scene:
        scene.is_sabotaged = True
        with pytest.raises(AssertionError, match="listens are lost"):
            await endure(scene, "kill: centroids")
