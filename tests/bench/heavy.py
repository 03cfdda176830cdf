"""Listeners with 300,000 listens: their own answers, and what their scrobbles cost the others."""

from itertools import count
from statistics import median

import numpy as np
import polars as pl

from segue.simulation.listeners import FIRST_MONDAY
from segue.simulation.population import TENTH
from tests.bench import backlog, freshness, ingest
from tests.bench.caller import Caller, artists_in, recommend
from tests.bench.echo import echoing
from tests.bench.figures import Figure, Result
from tests.bench.latency import warm_up

_LISTENS = 300_000
_HEAVY = ("heavy-1", "heavy-2", "heavy-3")  # several, since each has only one first answer
_ONE_IN = 100  # of the traffic is a heavy listener's
_SECONDS = 15


async def measure(run):
    stage, listens = run.simulated(*TENTH), run.scaled(_LISTENS)
    assert stage.trained
    times = count(FIRST_MONDAY, backlog.SONG_SECONDS)
    history = _history(stage, listens, times)
    everybody = pl.concat(history.with_columns(user=pl.lit(user)) for user in _HEAVY)
    everybody.write_parquet(stage.folder / "heavy.parquet")
    stage.run_import(stage.folder / "heavy.parquet", len(everybody))

    def mix(traffic):
        rows = np.arange(0, len(traffic), _ONE_IN)
        return traffic.with_columns(
            traffic["user"].scatter(rows, _HEAVY[0]),
            traffic["listened_at"].scatter(rows, [next(times) for _ in rows]),
        )

    async with echoing(stage.segue.settings) as topic, Caller.open(stage.segue) as caller:
        await warm_up(stage, caller, topic)
        # The other parts have asked for the first of the listeners only.
        usual = await _median_ms(caller, stage.listeners["user"].tail(200))
        first, again = await _median_ms(caller, _HEAVY), await _median_ms(caller, _HEAVY * 5)
        for user in _HEAVY:
            await caller.scrobble(
                history.row(0, named=True) | {"user": user, "listened_at": next(times)}
            )
        stage.segue.settle()
        changed = await _median_ms(caller, _HEAVY)
        probing = stage, caller, topic, run.scaled(_SECONDS, 5)
        (alone, *_), (beside, *_) = (
            await freshness.probe(*probing),
            await freshness.probe(*probing, mix),
        )

    rates = {}
    for name, change in (("alone", lambda same: same), ("beside", mix)):
        others = change(backlog.interleaved(stage, name, run.scaled(5000), run.scaled(500_000), 4))
        seconds, _ = await ingest.run_segue(stage, others, unchecked=_HEAVY)
        rates[name] = len(others) / seconds

    answers = {
        "first answer": first,
        "same answer again": again,
        "answer after a scrobble": changed,
    }
    return Result(
        [
            *(
                Figure(f"{listens:,} listens: {name}", ms, "ms", "Usual", usual, required=2)
                for name, ms in answers.items()
            ),
            Figure("Ingest, with theirs", rates["beside"], ingest.RATE, "Without", rates["alone"]),
            *(
                Figure(
                    f"Others' freshness, {it}",
                    beside[f"{it} ms"],
                    "ms",
                    "Without",
                    alone[f"{it} ms"],
                )
                for it in ("median", "p99")
            ),
        ]
    )


def _history(stage, listens, times):
    """Day and night, the music of the five most active listeners."""
    active = stage.listeners.top_k(5, by="listens").lazy()
    songs = stage.listens.join(active, "user", "semi").select("artist", "track").collect()
    played = songs[np.arange(listens) % len(songs)]
    return played.with_columns(listened_at=np.fromiter(times, int, listens))


async def _median_ms(caller, users):
    answers = [await caller.ask(recommend(user)) for user in users]
    return 1000 * median(seconds for reply, seconds in answers if reply["ok"] and artists_in(reply))
