"""Pathway: a join and a grouped sum of one array column, all inside its engine.

It persists in its default mode, since the other needs a licence key. `asof_now_join` and
`left_exactly_once` are slower than the plain join.
"""

import os

import numpy as np

from tests.bench.peers.job import CHECKED, FAST_FETCHES, SNAPSHOT_SECONDS, Job, week_of

job = Job()
os.environ["PATHWAY_THREADS"] = str(job.cores)

import pathway as pw  # noqa: E402  (it reads the variable above)


class Listen(pw.Schema):
    user: str
    listened_at: int
    artist: str
    track: str


class Track(pw.Schema):
    artist: str
    track: str
    point: np.ndarray


def on_week(key, row, time, is_addition):
    if is_addition:
        job.note(**row)


def on_count(key, row, time, is_addition):
    if is_addition:
        job.count = row["plays"]


kafka = {"bootstrap.servers": job.kafka, "group.id": job.topic, "auto.offset.reset": "earliest"}
listens = pw.io.kafka.read(
    kafka | FAST_FETCHES,
    job.topic,
    schema=Listen,
    format="json",
    autocommit_duration_ms=250,
    name="listens",
)
tracks = pw.debug.table_from_rows(
    Track, [(*song, np.array(point)) for song, point in job.points.items()]
)
same_song = pw.left.artist == pw.right.artist, pw.left.track == pw.right.track
plays = listens.join(tracks, *same_song).select(
    pw.left.user, pw.right.point, week=week_of(pw.left.listened_at)
)
weeks = plays.groupby(pw.this.user, pw.this.week).reduce(
    pw.this.user, pw.this.week, plays=pw.reducers.count(), total=pw.reducers.sum(pw.this.point)
)
pw.io.subscribe(weeks.filter(pw.this.user.str.endswith(CHECKED)), on_week)
pw.io.subscribe(weeks.reduce(plays=pw.reducers.sum(pw.this.plays)), on_count)

job.attend()
pw.run(
    monitoring_level=pw.MonitoringLevel.NONE,
    default_logging=False,
    persistence_config=pw.persistence.Config(
        pw.persistence.Backend.filesystem(job.folder / "state"),
        snapshot_interval_ms=SNAPSHOT_SECONDS * 1000,
    ),
)
