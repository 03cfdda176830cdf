"""Quix Streams: a process a core in one group, with its RocksDB state and changelog topics."""

from operator import add

from quixstreams import Application

from tests.bench.peers.job import FAST_FETCHES, Job, week_of

job = Job()


def add_to_week(listen, state):
    week, point = week_of(listen["listened_at"]), job.points[listen["artist"], listen["track"]]
    held = state.get(str(week))
    plays, total = (held[0] + 1, list(map(add, held[1], point))) if held else (1, point)
    state.set(str(week), (plays, total))
    job.note(listen["user"], week, plays, total)
    job.count += 1


app = Application(
    job.kafka,
    consumer_group=job.topic,
    auto_offset_reset="earliest",
    consumer_extra_config=FAST_FETCHES,
    state_dir=job.folder / f"state-{job.number}",
    loglevel="ERROR",
)
app.dataframe(app.topic(job.topic)).update(add_to_week, stateful=True)
job.attend()
app.run()
