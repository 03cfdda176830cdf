"""The obvious way to build it: a Faust agent with one atomic Redis update a record."""

import faust
import uvloop
from redis.asyncio import Redis

from tests.bench.peers.job import Job, week_of

# The keys expire, since they share Segue's Redis and so its durability.
_ADD = """
local sums = {}
for axis, value in ipairs(ARGV) do sums[axis] = redis.call('HINCRBYFLOAT', KEYS[1], axis, value) end
redis.call('EXPIRE', KEYS[1], 600)
return {redis.call('HINCRBY', KEYS[1], 'plays', 1), sums}
"""


async def main(job):
    add = Redis.from_url(job.redis).register_script(_ADD)
    app = faust.App(
        job.topic,
        broker=f"kafka://{job.kafka}",
        datadir=job.folder / f"state-{job.number}",
        web_enabled=False,
        topic_disable_leader=True,
        topic_allow_declare=False,
        broker_commit_interval=0.2,
    )

    @app.agent(app.topic(job.topic, key_serializer="raw", value_serializer="json"))
    async def keep_weeks(listens):
        async for listen in listens:
            user, week = listen["user"], week_of(listen["listened_at"])
            point = job.points[listen["artist"], listen["track"]]
            job.note(user, week, *await add([f"{job.topic}:{user}:{week}"], point))
            job.count += 1

    job.attend()
    await app.start()
    await app.wait_until_stopped()


uvloop.run(main(Job()))
