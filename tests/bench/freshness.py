"""From a scrobble until it shows in an answer, while 1,000 listens a second come in.

A probe plays the first song of a listener's recommendations, and asks until its artist is gone.
"""

import asyncio
import time
from itertools import count, cycle

from tests.bench.caller import Caller, artists_in, recommend
from tests.bench.echo import echoing
from tests.bench.figures import Figure, Result, spread
from tests.bench.latency import warm_up
from tests.bench.traffic import RATE, carrying_on, scrobbling
from tests.bench.usage import cost_rows

_SECONDS = 40
_SPARE_SECONDS = 35  # of traffic, for a last probe that takes long
_LOST_SECONDS = 30
_probes = count()


async def measure(run):
    stage, seconds = run.usual(), run.scaled(_SECONDS, 5)
    assert stage.trained
    async with echoing(stage.segue.settings) as topic, Caller.open(stage.segue) as caller:
        await warm_up(stage, caller, topic)
        quiet = spread([await caller.echo(topic, recommend("")) for _ in range(1000)])
        before = stage.usage.cpu_seconds()
        fresh, busy, sent = await probe(stage, caller, topic, seconds)
        cpu = stage.usage.cpu_since(before)
    what, p99 = "Scrobble to answer, p99", fresh["p99 ms"]
    return Result(
        [
            Figure(what, p99, "ms", "Echo when idle", quiet["p99 ms"], required=20, aim=8),
            Figure(what, p99, "ms", "Echo under the same traffic", busy["p99 ms"]),
        ],
        {
            "Times": [
                {"of": "Scrobble to answer"} | fresh,
                {"of": "Echo when idle"} | quiet,
                {"of": "Echo under the same traffic"} | busy,
            ],
            "Cost of the traffic and the probes": cost_rows(cpu, sent),
        },
    )


async def probe(stage, caller, echo_topic, seconds, mix=lambda listens: listens):
    """The spreads of the probes and of echoes between them, and how many listens were sent.

    `mix` may change the traffic.
    """
    listens = mix(carrying_on(stage, RATE * (seconds + _SPARE_SECONDS)))
    before, delays, echoes = stage.stored(), [], []
    with scrobbling(stage.segue, listens) as traffic:
        await asyncio.sleep(2)
        end = time.monotonic() + seconds
        for user, last in cycle(stage.listeners.select("user", "last").rows()):
            if time.monotonic() > end:
                break
            echoes.append(await caller.echo(echo_topic, recommend(user)))
            reply, _ = await caller.ask(recommend(user))
            if reply["ok"] and reply["items"]:
                song = {name: reply["items"][0][name] for name in ("artist", "track")}
                listen = {"user": user, "listened_at": last + 1 + next(_probes), **song}
                delays.append(await _until_shown(caller, listen))
                # Asking without a pause would take a core from what is measured.
                await asyncio.sleep(min(delays[-1], 0.05))
    sent = traffic.outcome["sent"] + len(delays)
    assert traffic.outcome["rate"] > 0.98 * RATE, traffic.outcome
    assert stage.stored() - before == sent
    return spread(delays), spread(echoes), sent


async def _until_shown(caller, listen):
    began = time.perf_counter()
    await caller.scrobble(listen)
    async with asyncio.timeout(_LOST_SECONDS):
        while listen["artist"] in artists_in((await caller.ask(recommend(listen["user"])))[0]):
            pass
    return time.perf_counter() - began
