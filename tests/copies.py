"""A service that a test starts with `segue run`, and stops itself."""

import json
import subprocess
import time
from contextlib import ExitStack, contextmanager

from prometheus_client.parser import text_string_to_metric_families

from tests.instance import eventually, get


class Copy:
    def __init__(self, process, log):
        self.process, self._log = process, log

    def log(self):
        """Fails on a line that is not JSON."""
        return [json.loads(line) for line in self._log.read_text().split("\n")[:-1]]

    def said(self, *beginnings):
        return [each for each in self.log() if each["message"].startswith(beginnings)]

    def has_joined(self):
        assert self.process.poll() is None, self.log()
        return self.said("Joined", "Standing by")

    def metric(self, name, **labels):
        """None where the copy has no such series."""
        text = get(self.said("Metrics at")[0]["message"].split()[-1])
        samples = (each for it in text_string_to_metric_families(text) for each in it.samples)
        return next((it.value for it in samples if (it.name, it.labels) == (name, labels)), None)


@contextmanager
def copies(instance, folder, *services):
    """Yields them once each has joined its group."""
    started = []
    with ExitStack() as stack:
        for name in services:
            with (path := folder / f"{name}.log").open("w") as log:
                command = [instance.command, "run", name]
                process = subprocess.Popen(command, env=instance.env, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
            started.append(Copy(process, path))
        eventually(lambda: all(map(Copy.has_joined, started)))
        yield started


def stop(*some):
    """Each must end well, and within the 10 s that Docker allows."""
    give_up = time.monotonic() + 10
    for each in some:
        each.process.terminate()
    for each in some:
        assert each.process.wait(max(0, give_up - time.monotonic())) == 0, each.log()
        assert each.said("Stopped")
