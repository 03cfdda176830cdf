"""Very many listeners with short histories, and answers during their import and training.

A first few listeners give the instance a model. It is then asked five times a second, which
takes a little from the import and the training.
"""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager
from itertools import cycle

import polars as pl

from segue.simulation.population import CROWD
from tests.bench.apart import apart
from tests.bench.caller import Caller, recommend
from tests.bench.figures import Figure, Result, spread
from tests.bench.growth import footprint, limits
from tests.bench.latency import answer_times

_FIRST_SHARE = 0.02
_PAUSE_SECONDS = 0.2


async def measure(run):
    stage = run.simulated(*CROWD)
    early = stage.listeners["user"].head(max(200, int(len(stage.listeners) * _FIRST_SHARE)))
    is_early = pl.col("user").is_in(early.implode())
    files = {}
    for name, rows in (("early", is_early), ("rest", ~is_early)):
        listens = stage.listens.filter(rows).collect()
        listens.write_parquet(path := stage.folder / f"{name}.parquet")
        files[name] = path, len(listens)
    stage.run_import(*files["early"])
    stage.run_train()

    # So small a map lacks some listeners' music altogether.
    async with Caller.open(stage.segue) as caller:
        active = stage.listeners.filter(is_early).top_k(100, by="listens")["user"]
        users = [user for user in active if (await caller.ask(recommend(user)))[0].get("items")]
    with apart(_keep_asking, stage.segue, users) as importing:
        stage.imported = stage.run_import(*files["rest"])
    with apart(_keep_asking, stage.segue, users) as training:
        stage.trained = stage.run_train()

    values = footprint(stage, stage.imported, stage.trained)
    during = {"an import": importing.outcome, "a training": training.outcome}
    afterwards, _ = await answer_times(stage)
    figures = [
        Figure("Listeners", len(stage.listeners), ""),
        *(Figure(what, value, unit) for (what, unit), value in values.items()),
        *(Figure(each.what, each.value, each.unit) for each in limits(values)[:1]),
        *(
            Figure(f"Failed requests during {name}", each["failures"], "", required=0)
            for name, each in during.items()
        ),
    ]
    answers = [{"when": f"During {name}"} | each for name, each in during.items()]
    return Result(
        figures,
        {
            "Recommendations": [*answers, {"when": "Afterwards"} | afterwards],
            "Import": stage.imported.rows(files["rest"][1]),
            "Training": stage.trained.rows(stage.size),
        },
    )


@asynccontextmanager
async def _keep_asking(segue, users):
    outcome, failures, times, stop = {}, Counter(), [], asyncio.Event()

    async def ask(caller):
        for user in cycle(users):
            try:
                reply, seconds = await caller.ask(recommend(user))
                times.append(seconds)
                if not reply.get("items"):
                    failures[reply["note"] if reply["ok"] else reply["error"]["code"]] += 1
            except TimeoutError:
                failures["no reply"] += 1
            if stop.is_set():
                return
            await asyncio.sleep(_PAUSE_SECONDS)

    async with Caller.open(segue) as caller:
        task = asyncio.create_task(ask(caller))
        yield outcome
        stop.set()
        await task
    outcome |= spread(times) | {"failures": failures.total(), "causes": str(dict(failures))}
