"""From a tenth of the thesis's size to all of it: import, train, store and serve."""

from redis import Redis

from segue.simulation.population import TENTH, THESIS
from tests.bench.figures import Figure, Result
from tests.bench.idle import at_rest
from tests.bench.latency import answer_times
from tests.bench.usage import MB


async def measure(run):
    result = Result()
    # The tenth comes last, and so stays up for the next part.
    whole = await _at_size(run, THESIS, "the thesis's size", result)
    tenth = await _at_size(run, TENTH, "a tenth", result)
    more_data = whole["Listens", ""] / tenth["Listens", ""]
    bounds = {"s": more_data, "MB": more_data, "ms": 2}
    result.figures[:0] = [
        *(
            Figure(what, value, unit, "A tenth", tenth[what, unit], bounds.get(unit))
            for (what, unit), value in whole.items()
        ),
        *limits(whole),
    ]
    return result


def footprint(stage, imported, trained):
    """Values by name and unit."""
    with Redis.from_url(stage.segue.settings.redis) as redis:
        used = redis.info("memory")["used_memory"]
    return {
        ("Listens", ""): stage.stored(),
        ("Import", "s"): imported.seconds,
        ("Training", "s"): trained.seconds,
        ("Import, the largest process's peak", "MB"): max(imported.peak_bytes.values()) / MB,
        ("Trainer's peak", "MB"): trained.peak_bytes["trainer"] / MB,
        ("Redis", "MB"): used / MB,
    }


def limits(values):
    each = values["Redis", "MB"] * MB / values["Listens", ""]
    return [
        Figure("Redis, a listen", each, "bytes", required=40, aim=20),
        Figure("Trainer's peak", values["Trainer's peak", "MB"] / 1000, "GB", required=8),
    ]


async def _at_size(run, size, name, result):
    stage = run.simulated(*size)
    values = footprint(stage, stage.imported, stage.trained)
    answers, echo = await answer_times(stage)
    idle = at_rest(run, stage, name)
    # The limit on an idle instance's memory is not meant for 40 million listens.
    result.figures += idle.figures if size == TENTH else []
    result.tables |= {
        f"Import, {name}": stage.imported.rows(stage.size),
        f"Training, {name}": stage.trained.rows(stage.size),
        f"Round trips, {name}": [{"of": "Segue"} | answers, {"of": "Echo"} | echo],
        **idle.tables,
    }
    return values | {
        (f"Recommendation, {it}", "ms"): answers[f"{it} ms"] for it in ("median", "p99")
    }
