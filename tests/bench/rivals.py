"""Starts a peer on a topic of its own, and gives it the same records that Segue had."""

import asyncio
import json
import os
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import polars as pl

from segue_cli.runtime.ports import LOOPBACK, choose_block
from tests.bench import backlog
from tests.bench.peers.job import CHECKED
from tests.bench.race import Contender, race, warm_up
from tests.bench.topics import scratch_topic
from tests.bench.usage import Usage
from tests.instance import ROOT

_CORES = min(len(os.sched_getaffinity(0)), 4)  # no more than there are partitions


@dataclass(frozen=True)
class Peer:
    name: str
    module: str
    processes: int = _CORES
    share: float = 1  # of the backlog
    in_own_environment: bool = True
    clustered: bool = False
    as_documented: bool = True


PEERS = (
    Peer("Pathway", "on_pathway", processes=1),  # with a thread a core
    Peer("Bytewax", "on_bytewax", clustered=True),
    Peer("Bytewax, split by hand", "on_bytewax", as_documented=False),
    Peer("Quix Streams", "on_quix"),
    Peer("Faust", "on_faust", share=0.02, in_own_environment=False),
)


def chosen(names):
    if names is None:
        return PEERS
    return [peer for peer in PEERS if peer.name.lower().startswith(tuple(map(str.lower, names)))]


async def run_peer(peer, python, stage, listens):
    """The listens that it was given, its seconds, and the CPU seconds of its own processes."""
    settings, listens = stage.segue.settings, listens.head(int(len(listens) * peer.share))
    python = python if peer.in_own_environment else sys.executable
    async with scratch_topic(settings) as topic, _started(peer, python, stage, topic) as workers:
        usage = Usage({worker.pid: worker.pid for worker in workers})
        contender = Contender(topic, list(usage.processes.values()), lambda: _ask(workers, "count"))
        await warm_up(settings, contender, listens)
        before = usage.cpu_seconds()
        seconds = await race(settings, contender, listens)
        cpu = sum(usage.cpu_since(before).values())
        rows = [row for rows in await _ask(workers, "centroids") for row in rows]
    backlog.assert_same_centroids(
        pl.DataFrame(rows, ["user", "week", "plays", "centroid"], orient="row"),
        backlog.reference(listens.filter(pl.col("user").str.ends_with(CHECKED)), stage.map),
    )
    return len(listens), seconds, cpu


@asynccontextmanager
async def _started(peer, python, stage, topic):
    folder, settings = Path(mkdtemp(dir=stage.folder)), stage.segue.settings
    (folder / "map.json").write_text(json.dumps(stage.map.rows()))
    job = {"kafka": settings.kafka, "redis": settings.redis, "topic": topic}
    job |= {"folder": str(folder), "cores": _CORES}
    first = choose_block()
    job["addresses"] = [f"{LOOPBACK}:{first + n}" for n in range(peer.processes) if peer.clustered]
    async with AsyncExitStack() as stack:
        workers, log = [], stack.enter_context((folder / "log").open("w"))
        for number in range(peer.processes):
            worker = await asyncio.create_subprocess_exec(
                *(python, "-m", f"tests.bench.peers.{peer.module}"),
                json.dumps(job | {"number": number}),
                cwd=ROOT,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                limit=1 << 30,
            )
            stack.push_async_callback(worker.wait)
            stack.callback(worker.stdin.close)  # which ends it
            workers.append(worker)
        try:
            yield workers
        except Exception as error:
            error.add_note(f"{peer.name}'s log:\n{(folder / 'log').read_text()}")
            raise


async def _ask(workers, question):
    for worker in workers:
        worker.stdin.write(f"{question}\n".encode())
    return [json.loads(await worker.stdout.readline()) for worker in workers]
