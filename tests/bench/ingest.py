"""Live ingest: a backlog of records, one listen each, until the weekly centroids are stored."""

from contextlib import asynccontextmanager, contextmanager
from itertools import compress

import polars as pl

from segue.history.listens import listener_id
from segue.store.store import Store
from segue.streams.kafka import Kafka
from tests.bench import backlog, rivals
from tests.bench.figures import Figure, Result
from tests.bench.race import Contender, race, warm_up
from tests.bench.topics import partitions
from tests.bench.usage import Usage, cost_rows
from tests.servers import Processes, start_services

LISTENERS, LISTENS = 10_000, 1_000_000
RATE = "listens/s"
_TWO_COPIES = "Segue, two copies of centroids"


async def measure(run):
    stage, result, options = run.usual(), Result(), run.options
    for weeks in options.weeks:
        shape = run.scaled(LISTENERS), run.scaled(LISTENS), weeks
        listens = backlog.interleaved(stage, f"over-{weeks}-weeks", *shape)
        seconds, cpu = await run_segue(stage, listens)
        rows = [_row("Segue", len(listens), seconds, sum(cpu.values()) - cpu["kafka"])]
        with _second_copy(stage):
            others = listens.with_columns(user="again-" + pl.col("user"))
            seconds, both = await run_segue(stage, others)
        rows.append(_row(_TWO_COPIES, len(listens), seconds, sum(both.values()) - both["kafka"]))
        peers = rivals.chosen(options.peers)
        for peer in peers:
            ran = await rivals.run_peer(peer, options.peers_python, stage, listens)
            rows.append(_row(peer.name, *ran))

        what, documented = f"Live ingest, {weeks} weeks", [it.as_documented for it in peers]
        # The fastest that follows its docs, and any that beats it by other means.
        bests = {_fastest(compress(rows[2:], documented)): None, _fastest(rows[2:]): None}
        result.figures += [
            Figure(name, row[RATE], RATE, *best, 2, 4, more_is_better=True)
            for name, row in zip((what, f"{what}, two copies"), rows, strict=False)
            for best in bests
        ]
        result.tables[what] = rows
        result.tables[f"{what}: Segue's processes, until all have caught up"] = cost_rows(
            cpu, len(listens)
        )
    return result


async def run_segue(stage, listens, unchecked=()):
    """Its seconds, and each process's CPU seconds. The `unchecked` have earlier listens too."""
    settings, usage = stage.segue.settings, stage.usage
    async with _contender(stage) as contender:
        await warm_up(settings, contender, listens)
        stored, before = stage.stored(), usage.cpu_seconds()
        seconds = await race(settings, contender, listens)
    assert stage.stored() - stored == len(listens)
    cpu = usage.cpu_since(before)
    listens = listens.filter(~pl.col("user").is_in(list(unchecked)))
    found = await _stored_centroids(settings, listens["user"].unique())
    backlog.assert_same_centroids(found, backlog.reference(listens, stage.map))
    return seconds, cpu


@contextmanager
def _second_copy(stage):
    """The peers have a process a core, and `segue up` runs one copy of the centroids service."""
    with Processes() as processes:
        start_services(processes, stage.segue, {"centroids": 1})
        added = Usage(processes.pids).processes
        stage.usage.processes |= added
        yield
        for name, process in added.items():
            process.terminate()  # so that it leaves the group at once
            del stage.usage.processes[name]
        stage.segue.settle()


@asynccontextmanager
async def _contender(stage):
    segue, usage = stage.segue, stage.usage
    topic, group = segue.topic("scrobbles"), f"{segue.settings.namespace}.centroids"
    copies = [name for name in usage.processes if name.startswith("centroids")]
    async with Kafka(segue.settings).admin() as admin:

        async def committed():
            """An offset is committed only once Redis has the centroids on disk."""
            wanted = partitions(segue.settings, topic)
            offsets = await admin.list_consumer_group_offsets(group, partitions=wanted)
            return [max(0, offsets[each].offset) for each in wanted]

        yield Contender(topic, [each for name in copies for each in usage.family(name)], committed)


async def _stored_centroids(settings, users):
    names = {listener_id(user): user for user in users}
    async with Store.open(settings) as store:
        weeks, _ = await store.tastes.weeks(await store.models.serving(), list(names))
    owners = [names[each] for each in weeks.listener.tolist()]
    return pl.DataFrame(
        {"user": owners, "week": weeks.week, "plays": weeks.plays, "centroid": weeks.centroid}
    )


def _fastest(rows):
    rates = [(row["who"], row[RATE]) for row in rows]
    return max(rates, key=lambda pair: pair[1], default=("Peers", None))


def _row(who, listens, seconds, cpu):
    row = {"who": who, "listens": listens, "seconds": seconds, RATE: listens / seconds}
    return row | {"CPU µs a listen, without Kafka": cpu / listens * 1e6}
