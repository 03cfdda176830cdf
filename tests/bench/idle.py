"""What a local instance takes while nothing happens."""

import time

from tests.bench.figures import Figure, Result
from tests.bench.usage import MB

_SECONDS = 20


async def measure(run):
    """A fresh instance. `growth` measures those that hold listens and a model."""
    return at_rest(run, run.empty(), "empty")


def at_rest(run, stage, state):
    seconds, usage = run.scaled(_SECONDS, 10), stage.usage
    stage.segue.settle()
    time.sleep(seconds / 2)
    before = usage.cpu_seconds()
    time.sleep(seconds)
    cpu, pss, rss = usage.cpu_since(before), usage.pss(), usage.rss()
    rows = [
        {"process": name, "PSS MB": size / MB, "RSS MB": rss[name] / MB}
        | {"% of a core": 100 * cpu[name] / seconds}
        for name, size in pss.most_common()
    ]
    what = f"Idle, {state}"
    figures = [
        Figure(f"{what}: PSS", pss.total() / MB, "MB", required=1500),
        Figure(f"{what}: RSS", rss.total() / MB, "MB"),
        Figure(f"{what}: CPU", 100 * sum(cpu.values()) / seconds, "% of a core"),
    ]
    return Result(figures, {what: rows})
