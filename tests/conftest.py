import os
from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from segue.simulation.listeners import simulate
from tests.instance import Instance

# No test is timed, and each run tries the same examples.
settings.register_profile("steady", settings.get_profile("ci"))
settings.load_profile("steady")
# As in the `segue` command.
threadpool_limits(1, "blas")


@pytest.fixture(scope="session")
def simulation():
    return simulate()


@pytest.fixture(scope="session")
def simulated_file(simulation, tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "simulated.parquet"
    simulation.listens.write_parquet(path)
    return path


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("SEGUE_TEST_DATA", "/nonexistent")).resolve()
    if not (folder / "lastfm-1k").is_dir():
        pytest.skip("SEGUE_TEST_DATA does not name a folder that holds lastfm-1k/")
    return folder / "lastfm-1k"


@pytest.fixture(scope="session")
def segue(tmp_path_factory, simulated_file):
    """Real Kafka and Redis with a model of the simulated listeners. Tests add their own users."""
    with Instance(tmp_path_factory.mktemp("home"), auto_train="false").running() as instance:
        instance.run("import", simulated_file)
        instance.run("train")
        yield instance


@pytest.fixture
def beside(segue, tmp_path):
    """Makes an instance with a namespace of its own on the same servers. It is not started."""

    def make(**settings):
        servers = {"kafka_servers": segue.settings.kafka, "redis_url": segue.settings.redis}
        namespace = f"test-{os.urandom(4).hex()}"
        return Instance(tmp_path / namespace, namespace=namespace, **servers | settings)

    return make
