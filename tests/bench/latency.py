"""A recommendation over Kafka, each listener asked once, in turns with a bare echo."""

import polars as pl

from tests.bench.caller import Caller, artists_in, recommend
from tests.bench.echo import echoing
from tests.bench.figures import Figure, Result, spread

_MOST_LISTENERS = 1000


async def measure(run):
    segue, echo = await answer_times(run.usual())
    figures = [
        Figure(f"Recommendation, {name}", segue[key], "ms", "Echo", echo[key], required=8, aim=4)
        for name, key in (("median", "median ms"), ("p99", "p99 ms"))
    ]
    return Result(figures, {"Round trips": [{"of": "Segue"} | segue, {"of": "Echo"} | echo]})


async def answer_times(stage):
    """The spread of Segue's times, and of the echo's."""
    users = stage.listeners["user"].head(_MOST_LISTENERS).to_list()
    replies, answers, echoes = {}, [], []
    assert stage.trained
    async with echoing(stage.segue.settings) as topic, Caller.open(stage.segue) as caller:
        await warm_up(stage, caller, topic)
        for user in users:
            echoes.append(await caller.echo(topic, recommend(user)))
            reply, seconds = await caller.ask(recommend(user))
            if reply["ok"]:
                replies[user] = artists_in(reply)
                answers.append(seconds)
            else:
                assert reply["error"]["code"] == "off_the_map", reply
    assert len(replies) > 0.95 * len(users)
    _check_all_new(stage, replies)
    return spread(answers), spread(echoes)


async def warm_up(stage, caller, topic):
    """Lets the broker compile its code and the recommender load its model. Names no listener."""
    for _ in range(5000):
        await caller.echo(topic, {})
    for song in stage.map.select("artist", "track").sample(20, seed=0).to_dicts():
        reply, _ = await caller.ask({"type": "recommend", "like": [song]})
        assert reply["ok"], reply


def _check_all_new(stage, replies):
    assert sum(len(set(artists)) == 20 for artists in replies.values()) > 0.95 * len(replies)
    offered = pl.LazyFrame({"user": list(replies), "artist": list(replies.values())})
    pairs = offered.explode("artist")
    known = stage.listens.join(pairs, ["user", "artist"], "semi").collect(engine="streaming")
    assert known.is_empty(), known
