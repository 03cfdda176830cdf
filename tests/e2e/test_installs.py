"""What users install, in an environment outside the checkout."""

import subprocess
import sys

import pytest

from segue.simulation.listeners import simulate
from tests.instance import ROOT, Instance


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def install(folder, requirement):
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder, "-c", ROOT / "constraints.txt", requirement)
    return folder / "bin"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl")).as_uri()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_four_commands_work(tmp_path, wheel, source):
    simulate(listeners=24, weeks=10).listens.write_parquet(listens := tmp_path / "listens.parquet")
    url = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    programs = install(tmp_path / "venv", f"segue[server] @ {url}")
    with Instance(tmp_path / "home", command=programs / "segue").running() as segue:
        segue.run("import", listens)
        segue.run("train")
        assert len(segue.json("recommend", "simulated_002")["items"]) == 20
        segue.run("report", "simulated_002")
    assert (tmp_path / "segue-report.html").stat().st_size > 700_000  # it holds the libraries


def test_the_plain_install_has_a_working_client_and_nothing_heavy(tmp_path, wheel, segue):
    programs = install(tmp_path / "venv", f"segue @ {wheel}")
    example = (ROOT / "docs" / "client.md").read_text().split("```python")[1].split("```")[0]
    script = example.replace("user_000002", "simulated_002")

    done = subprocess.run(
        [programs / "python", "-c", script],
        env=segue.env,
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )

    assert len(done.stdout.splitlines()) == 5
    assert not list(tmp_path.glob("venv/lib/*/site-packages/numpy"))
    assert "segue[server]" in Instance(tmp_path / "home", command=programs / "segue").error("up")
