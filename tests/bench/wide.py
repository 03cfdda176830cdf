"""Every command, request and HTTP route, on a small and a large input. The worst come first."""

import time
from dataclasses import dataclass
from statistics import median
from typing import get_args

import polars as pl

from segue.contracts.playlists import Method
from segue.contracts.requests import Strategy
from tests.bench import wide_commands, wide_routes
from tests.bench.caller import Caller
from tests.bench.figures import Result

_REPEATS = 5
TAG = "tag 0"


@dataclass(frozen=True)
class Case:
    size: str
    user: str
    count: int  # of songs to ask for
    listens: pl.DataFrame  # the listener's own, of tracks on the map

    def song(self, place):
        return self.listens.select("artist", "track").row(place, named=True)

    def songs(self, count):
        return self.listens.select("artist", "track").unique(maintain_order=True).head(count)


async def measure(run):
    stage = run.usual()
    cases, commands = _cases(stage), wide_commands.Stopwatch(stage)
    with wide_commands.with_catalogue(commands):
        requests = [row for case in cases async for row in _requests(stage, case)]
        for case in cases:
            wide_commands.for_listener(commands, case)
        routes = [
            _row(name, case, [_timed(call) for _ in range(_REPEATS)])
            for case in cases
            for name, call in wide_routes.calls(stage, case)
        ]
    wide_commands.for_instance(commands)
    return Result(
        tables={
            "Inputs": [
                {"input": case.size, "listens": len(case.listens), "songs asked for": case.count}
                for case in cases
            ],
            "Commands, whole": _worst_first(commands.rows, "seconds"),
            "Requests over Kafka": _worst_first(requests, "median ms"),
            "HTTP routes": _worst_first(routes, "median ms"),
        }
    )


def _cases(stage):
    by_size = stage.listeners.filter(pl.col("listens") >= 200).sort("listens", "user")["user"]
    mapped = stage.listens.join(stage.map.lazy(), ["artist", "track"], "semi")
    return [
        Case(size, user, count, mapped.filter(user=user).sort("listened_at").collect())
        for size, user, count in (("small", by_size[0], 20), ("large", by_size[-1], 200))
    ]


async def _requests(stage, case):
    user, seed = {"user": case.user}, {"seed": case.song(0)}
    like = {"like": case.songs(case.count // 2).to_dicts()}
    group = stage.listeners.sort("listens")["user"].tail(case.count // 10).to_list()
    methods = {
        "cases": seed,
        "similar": seed,
        "path": seed | {"to": case.song(-1)},
        "smart": {"rules": [{"field": "play_count", "op": ">", "value": 0}]},
    }
    recommend = {"type": "recommend", "count": case.count}
    playlist = {"type": "playlist", "count": case.count}
    requests = {
        **{f"recommend {it}": recommend | user | {"strategy": it} for it in get_args(Strategy)},
        "recommend, adventure": recommend | user | {"adventure": 0.7},
        "recommend, tag and library": recommend | user | {"tags": [TAG], "library": "only"},
        "recommend, history_days": recommend | user | {"history_days": 365},
        "recommend, like": recommend | like,
        **{
            f"playlist {it}": playlist | user | {"method": it} | methods.get(it, {})
            for it in get_args(Method)
        },
        "playlist, seed alone": playlist | seed,
        "playlist, group": playlist | {"group": group},
        **{kind: {"type": kind} | user for kind in ("history", "preferences", "programmes")},
    }
    async with Caller.open(stage.segue) as caller:
        for name, request in requests.items():
            replies, seconds = zip(
                *[await caller.ask(request) for _ in range(_REPEATS)], strict=True
            )
            assert all(reply["ok"] for reply in replies), (name, replies[0])
            items = len(replies[0].get("items") or replies[0].get("weeks", []))
            yield _row(name, case, seconds) | {"items": items}


def _timed(call):
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def _row(name, case, seconds):
    times = {"median ms": median(seconds) * 1000, "first ms": seconds[0] * 1000}
    return {"what": name, "input": case.size} | times


def _worst_first(rows, column):
    return sorted(rows, key=lambda row: -row[column])
