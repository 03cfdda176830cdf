"""Bytewax: a process a core, batched operators, and recovery snapshots in SQLite.

Its docs join the processes in one cluster. Given no `addresses`, they run apart instead.
"""

import time
from datetime import timedelta
from operator import add

import bytewax.operators as op
import orjson
from bytewax.connectors.kafka import KafkaSource
from bytewax.dataflow import Dataflow
from bytewax.recovery import RecoveryConfig, init_db_dir
from bytewax.run import cli_main
from bytewax.testing import TestingSink

from tests.bench.peers.job import CHECKED, FAST_FETCHES, SNAPSHOT_SECONDS, Job, week_of

job = Job()


def parse(messages):
    listens = [orjson.loads(message.value) for message in messages]
    return [
        (each["user"], (each["user"], week_of(each["listened_at"]), each["artist"], each["track"]))
        for each in listens
    ]


class Weeks(op.StatefulBatchLogic):
    """One listener's."""

    def __init__(self, resumed):
        self._weeks = resumed or {}

    def on_batch(self, values):
        for user, week, artist, track in values:
            point = job.points[artist, track]
            if held := self._weeks.get(week):
                self._weeks[week] = held[0] + 1, list(map(add, held[1], point))
            else:
                self._weeks[week] = 1, point
            if user.endswith(CHECKED):
                job.note(user, week, *self._weeks[week])
        job.count += len(values)
        return (), self.RETAIN

    def snapshot(self):
        return self._weeks.copy()


class OwnPartitions(KafkaSource):
    """Records are keyed by listener already, so processes need not exchange any.

    This takes a third less CPU time than running them as one Bytewax cluster.
    """

    def list_parts(self):
        return sorted(super().list_parts())[job.number :: job.cores]


flow = Dataflow("centroids")
kind = KafkaSource if job.addresses else OwnPartitions
source = kind([job.kafka], [job.topic], add_config=FAST_FETCHES, batch_size=20_000)
listens = op.flat_map_batch("parse", op.input("read", flow, source), parse)
op.output("nowhere", op.stateful_batch("weeks", listens, Weeks), TestingSink([]))

cluster = {"process_id": job.number, "addresses": job.addresses} if job.addresses else {}
state = job.folder / ("state" if cluster else f"state-{job.number}")
if not (cluster and job.number):
    state.mkdir()
    init_db_dir(state, job.cores if cluster else 1)
    (state / "made").touch()
while not (state / "made").exists():
    time.sleep(0.1)
job.attend()
snapshots = timedelta(seconds=SNAPSHOT_SECONDS)
cli_main(flow, epoch_interval=snapshots, recovery_config=RecoveryConfig(state), **cluster)
