"""Segue on a real Redis Cluster."""

from segue.simulation.listeners import simulate
from tests import servers
from tests.integration.batch import assert_state_is_that_of


async def test_a_redis_cluster_holds_the_same_state_and_answers(beside, tmp_path):
    listens = simulate(listeners=48, weeks=60, plays_a_week=6, seed=2).listens
    listens.gather_every(2).write_parquet(tmp_path / "half.parquet")
    with servers.Processes() as processes:
        urls = servers.start_redis(processes, tmp_path)
        with beside(redis_url=urls[-1], auto_train="false").running() as segue:
            segue.run("import", tmp_path / "half.parquet")
            segue.run("train")
            await segue.produce("scrobbles", [part.to_dicts() for part in listens.iter_slices(500)])
            segue.run("user", "erase", "simulated_002")
            segue.settle()

            kept = [each for each in listens.to_dicts() if each["user"] != "simulated_002"]
            await assert_state_is_that_of(segue, kept)
            assert len(segue.json("recommend", "simulated_001")["items"]) == 20
            segue.run("backup", tmp_path / "backup.zip")
        segue.run("restore", tmp_path / "backup.zip", "--replace")
        await assert_state_is_that_of(segue, kept)
        with servers.clients(urls) as nodes:
            assert all(node.dbsize() > 10 for node in nodes)
