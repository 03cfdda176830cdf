import os
import pty
import re
import signal
import subprocess

from playwright.sync_api import expect

from segue.simulation.listeners import simulate
from tests.browser import chromium
from tests.instance import Instance


def test_the_demo_tells_one_simulated_listeners_story_and_leaves_the_users_home_alone(tmp_path):
    segue = Instance(tmp_path / "home")
    segue.env["TMPDIR"] = str(tmp_path)
    output = segue.run("demo")

    assert "simulated" in output.splitlines()[0]
    assert "their taste moved from" in output
    assert "listeners who started near" in output
    assert "\n10 " in output
    assert not (tmp_path / "home").exists()
    with chromium() as browser:
        (page := browser.new_page()).goto(output.splitlines()[-1])
        expect(page.locator("#map .ahead path")).to_be_attached(timeout=30_000)


def test_on_a_terminal_the_demo_serves_the_page_until_ctrl_c(tmp_path):
    simulate(listeners=24, weeks=10).listens.write_parquet(listens := tmp_path / "few.parquet")
    segue, (screen, terminal) = Instance(tmp_path / "home"), pty.openpty()
    segue.env |= {"TMPDIR": str(tmp_path), "COLUMNS": "40"}
    demo = subprocess.Popen([segue.command, "demo", listens], env=segue.env, stdout=terminal)
    os.close(terminal)
    try:
        with os.fdopen(screen, closefd=False) as lines, chromium() as browser:
            link = next(found[0] for line in lines if (found := re.search(r"http://\S+", line)))
            (page := browser.new_page()).goto(link)
            expect(page.locator("#next .song")).to_have_count(10, timeout=30_000)
        demo.send_signal(signal.SIGINT)
        assert demo.wait(90) == 0
    finally:
        demo.terminate()
        os.close(screen)
    assert not list(tmp_path.glob("segue-demo-*"))
