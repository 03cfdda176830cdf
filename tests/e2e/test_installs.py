"""What users install, in an environment outside the checkout."""

import subprocess
import sys

from segue.simulation.listeners import simulate
from tests.instance import ROOT, Instance
from tests.manual.pages import blocks


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def install(folder, requirement):
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder, "-c", ROOT / "constraints.txt", requirement)
    return folder / "bin"


def test_the_four_commands_work_from_a_wheel(tmp_path):
    simulate(listeners=24, weeks=10).listens.write_parquet(listens := tmp_path / "listens.parquet")
    uv("build", "--wheel", "--out-dir", tmp_path, ROOT)
    url = next(tmp_path.glob("*.whl")).as_uri()
    programs = install(tmp_path / "venv", f"segue[server] @ {url}")
    # Once, or each service would compile the same libraries.
    modules = "segue_trainer.main, segue_gateway.main, segue_refiner.main"
    subprocess.run([programs / "python", "-c", f"import {modules}"], cwd=tmp_path, check=True)
    with Instance(tmp_path / "home", command=programs / "segue").running() as segue:
        segue.run("import", listens)
        segue.run("train")
        assert len(segue.json("recommend", "simulated_002")["items"]) == 20
        segue.run("report", "simulated_002")
    assert (tmp_path / "segue-report.html").stat().st_size > 700_000  # it holds the libraries


def test_a_plain_install_from_git_has_a_working_client_and_nothing_heavy(tmp_path, segue):
    programs = install(tmp_path / "venv", f"segue @ git+{ROOT.as_uri()}")
    script = blocks("docs/client.md", "python")[0].code.replace("user_000002", "simulated_002")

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
