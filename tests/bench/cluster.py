"""Scale-out: the same listens go to a cluster and to a lone instance, with the same results.

Each imports the earlier half and trains on it. The later half then comes live, a listen a record.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from prometheus_client.parser import text_string_to_metric_families

from segue.contracts.topics import SERVICES
from segue.errors import Unavailable
from segue.settings import Settings
from segue.simulation.population import Size
from segue.store.store import Store
from segue.streams.kafka import Kafka
from tests import servers
from tests.bench import backlog
from tests.bench.caller import Caller, recommend
from tests.bench.figures import Figure, Result
from tests.bench.stage import Stage
from tests.bench.topics import ends
from tests.bench.usage import MB, cost_rows
from tests.instance import Instance, get

_SIZE = Size(2000, 10_000, 1_000_000, 110)
_PARTITIONED = {
    "centroids": "scrobbles",
    "transitions": "history-changed",
    "recommender": "requests",
}
_COPIES = dict.fromkeys(SERVICES, 1) | dict.fromkeys(_PARTITIONED, 2)
_ASKED = 200


@dataclass(frozen=True)
class Outcome:
    state: dict[str, np.ndarray]
    answers: list[dict]
    costs: list[dict]


async def measure(run):
    with TemporaryDirectory(prefix="segue-bench-") as folder, servers.Processes() as processes:
        folder, stage = Path(folder), run.simulated(*_SIZE)
        stage.listens.sink_parquet(file := folder / "listens.parquet")
        lone = await _feed(stage)
        run.clear(run.data)

        kafka, redis = (
            servers.start_kafka(processes, folder),
            servers.start_redis(processes, folder),
        )
        await _until_all_brokers_are_up(kafka)
        segue = Instance(
            folder / "home", kafka_servers=kafka, redis_url=redis[0], auto_train="false"
        )
        segue.home.mkdir()
        addresses = servers.start_services(processes, segue, _COPIES)
        many = await _feed(Stage(segue, file, processes.pids))
        shares = await _shares(segue, addresses, redis)

    for name, expected in lone.state.items():
        np.testing.assert_array_equal(many.state[name], expected, name)
    assert many.answers == lone.answers
    cost, lone_cost = (sum(row["CPU µs a listen"] for row in it.costs) for it in (many, lone))
    return Result(
        [
            Figure("CPU time for a live listen", cost, "µs", "Lone instance", lone_cost),
            Figure("Answers that are the same", len(many.answers), ""),
        ],
        {
            "Cost of live listens, cluster": many.costs,
            "Cost of live listens, lone instance": lone.costs,
            "Balance": [
                {"what": what, "each": " / ".join(f"{each:,.10g}" for each in amounts)}
                | {"largest over mean": max(amounts) / np.mean(amounts)}
                for what, amounts in shares.items()
            ],
        },
    )


async def _feed(stage):
    segue, listens = stage.segue, stage.listens.collect().sort("listened_at", "user")
    earlier, later = listens[: len(listens) // 2], listens[len(listens) // 2 :]
    earlier.write_parquet(stage.folder / "earlier.parquet")
    stage.run_import(stage.folder / "earlier.parquet", len(earlier))
    stage.run_train()

    async with backlog.producer_for(segue.settings) as producer:
        batches = backlog.pack(producer, backlog.records_of(later), segue.settings.partitions)
        before = stage.usage.cpu_seconds()
        await backlog.send(producer, segue.topic("scrobbles"), batches)
    assert stage.stored() == len(listens)
    costs = cost_rows(stage.usage.cpu_since(before), len(later))

    users = stage.listeners.filter(pl.col("listens") > 50)["user"].head(_ASKED)
    kinds = [{"type": "history"}, {"type": "playlist"}, {"strategy": "transition"}, {}]
    requests = [
        {"user": user} | kind if "type" in kind else recommend(user) | kind
        for user in users
        for kind in kinds
    ]
    async with Caller.open(segue) as caller:
        answers = [(await caller.ask(request))[0] for request in requests]
    assert sum(answer["ok"] for answer in answers) > 0.95 * len(answers)
    return Outcome(await _state(segue.settings), answers, costs)


async def _state(settings):
    async with Store.open(settings) as store:
        version, everybody = await store.models.serving(), sorted(await store.histories.heads())
        listens = (await store.histories.read(dict.fromkeys(everybody), version.name)).listens()
        transitions = await store.tastes.transitions(version)
        tables = {
            "listens": listens,
            "weeks": (await store.tastes.weeks(version, everybody))[0],
            "transitions": transitions[transitions.listener.argsort()],
            "refined": await store.refined.read(version),
        }
    assert all(map(len, tables.values()))
    return {
        f"{table}.{name}": column
        for table, rows in tables.items()
        for name, column in rows.columns().items()
        if name != "appended"  # by the broker's clock
    }


async def _shares(segue, addresses, redis):
    shares = {}
    for service, topic in _PARTITIONED.items():
        shares[f"Records of {topic}, by partition"] = await ends(segue.settings, segue.topic(topic))
        copies = [addresses[f"{service}-{number}"] for number in range(_COPIES[service])]
        shares[f"Records of {service}, by copy"] = handled = list(map(_records_handled, copies))
        assert all(handled), f"a copy of {service} had no part in it"
    with servers.clients(redis) as nodes:
        used = [node.info("memory")["used_memory"] for node in nodes]
        shares["Redis's MB, by node"] = [round(each / MB, 1) for each in used]
        shares["Redis's keys, by node"] = [node.dbsize() for node in nodes]
    return shares


def _records_handled(address):
    families = text_string_to_metric_families(get(f"{address}/metrics"))
    return next(each for each in families if each.name == "segue_records").samples[0].value


async def _until_all_brokers_are_up(kafka):
    """Topics that were made sooner would have fewer replicas."""
    async with asyncio.timeout(120):
        while True:
            with suppress(Unavailable):
                async with Kafka(Settings(kafka_servers=kafka)).admin() as admin:
                    if len((await admin.describe_cluster())["brokers"]) == servers.NODES:
                        return
            await asyncio.sleep(0.5)
