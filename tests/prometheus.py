"""The real Prometheus and promtool."""

import json
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from urllib.error import URLError
from urllib.parse import urlencode

from filelock import FileLock

from segue.settings import Settings
from tests.instance import ROOT, eventually, get

CONFIGURATION = ROOT / "deploy" / "prometheus"


def program(name):
    """From the PATH, or else unpacked from Debian's packages. conda-forge has no promtool."""
    if found := shutil.which(name):
        return found
    folder = Settings().cache / "prometheus"
    (folder / "lists" / "partial").mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "unpacked").exists():
            assert shutil.which("apt-get"), "Install prometheus and promtool on the PATH."
            # With lists of its own, apt needs no root and changes nothing on the system.
            apt = [
                "apt-get",
                "-qq",
                f"-oDir::State::Lists={folder}/lists",
                f"-oDir::Cache={folder}",
            ]
            subprocess.run([*apt, "update"], check=True)
            # Later releases have promtool in a package of its own.
            both = "?or(?exact-name(prometheus),?exact-name(promtool))"
            subprocess.run([*apt, "download", both], cwd=folder, check=True)
            for package in folder.glob("*.deb"):
                subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)
            (folder / "unpacked").touch()
    return folder / "usr" / "bin" / name


def promtool(*arguments, text=None):
    command = [program("promtool"), *arguments]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


class Prometheus:
    def __init__(self, address):
        self._api = f"http://{address}/api/v1"

    def ask(self, what, **parameters):
        return json.loads(get(f"{self._api}/{what}?{urlencode(parameters)}"))["data"]

    def query(self, expression):
        """The labels and value of each series that has a number."""
        result = self.ask("query", query=expression)["result"]
        return [(it["metric"], float(it["value"][1])) for it in result if it["value"][1] != "NaN"]

    def value(self, expression):
        return next((value for _, value in self.query(expression)), None)

    def rules(self):
        return [rule for group in self.ask("rules")["groups"] for rule in group["rules"]]


@contextmanager
def scraping(instance, folder):
    """Set up as the docs say for `segue up`, but quicker to scrape."""
    printed = subprocess.check_output(
        [sys.executable, CONFIGURATION / "local.py"], env=instance.env
    )
    configuration = json.loads(printed)
    configuration["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    (folder / "prometheus.yml").write_text(json.dumps(configuration))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    options = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", "--log.level=warn"]
    command = [program("prometheus"), *options, f"--web.listen-address={address}"]
    prometheus = Prometheus(address)

    def has_scraped_all():
        assert process.poll() is None
        with suppress(URLError):
            return prometheus.value("sum(min_over_time(up[2s]))") == 7

    with subprocess.Popen(command, cwd=folder) as process:
        try:
            eventually(has_scraped_all)
            yield prometheus
        finally:
            process.kill()
