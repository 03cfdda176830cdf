"""The store under copies that hold the same listener at once."""

import asyncio
import random

import numpy as np
import pytest

from segue.contracts.edits import DeleteListen, EraseListener
from segue.history.calendar import WEEK, monday, week_start
from segue.history.listens import listener_id
from segue.history.tombstones import Tombstones
from segue.store.models import NO_MODEL, Version
from segue.store.store import Store
from segue_centroids.merging import Merger
from tests import naive
from tests.builders import MONDAY, arrivals, long_history, scrobble, transitions_of

ANA = listener_id("ana")


@pytest.fixture
async def store(beside):
    async with Store.open(beside().settings) as store:
        yield store


async def deliver(store, event, appended):
    is_listen = isinstance(event, dict)
    got = arrivals([event] if is_listen else [], appended)
    tombstones = Tombstones.of([] if is_listen else [(event, appended)])
    await Merger(store).merge(got, tombstones)


@pytest.mark.parametrize("seed", range(6))
async def test_racing_copies_end_where_one_reader_in_order_would(store, seed):
    rng = random.Random(seed)
    times = [MONDAY + week * WEEK + second for week in range(2) for second in (-70, -20, 0, 30, 85)]
    events, expected = [], set()
    for place in range(50):
        time, track = rng.choice(times), rng.choice("ab")
        if place == 15 and seed % 2:
            events.append(EraseListener(user="ana"))
            expected.clear()
        elif rng.random() < 0.25:
            events.append(DeleteListen(**scrobble(time, track.upper())))
            expected.discard((time, track))
        else:
            events.append(scrobble(time, track, album=rng.choice([None, "Sea"])))
            expected.add((time, track))
    deliveries = [(event, place) for place, event in enumerate(events, 1)] * 2
    rng.shuffle(deliveries)

    for first in range(0, len(deliveries), 5):
        await asyncio.gather(*(deliver(store, *each) for each in deliveries[first : first + 5]))

    weeks, heads = await store.tastes.weeks(NO_MODEL, [ANA])
    plays = dict(zip(map(monday, weeks.week.tolist()), weeks.plays.tolist(), strict=True))
    assert plays == {start: chart.total() for start, chart in naive.weekly_charts(expected).items()}
    assert heads[ANA].listens == (await store.histories.totals()).listens == len(expected)


async def test_an_erased_listeners_name_and_blocks_are_gone(store):
    await deliver(store, scrobble(), 1)
    await deliver(store, EraseListener(user="ana"), 2)
    assert await store.database.find_keys(f"*{ANA}") == []
    assert await store.database.find_keys("names") == []


async def test_a_frozen_refiner_cannot_overwrite_its_successor(store):
    version = Version(number=1, model="v000001", dimensions=2, rules=1)
    inputs, thawed = [transitions_of([[1, 1]], [[1, 0]])], asyncio.Event()

    async def current():
        return inputs[-1]

    async def frozen():
        seen = inputs[-1]
        await thawed.wait()
        return seen

    predecessor = asyncio.create_task(store.refined.publish(version, frozen))
    await asyncio.sleep(0.2)
    inputs.append(transitions_of([[7, 7]], [[1, 0]]))
    await store.refined.publish(version, current)
    thawed.set()
    await predecessor

    assert np.array_equal((await store.refined.read(version)).start, [[7, 7]])


async def test_only_one_of_two_trainers_switches(store):
    first, second = (Version(number=n, model="v000001", dimensions=2, rules=1) for n in (1, 2))
    assert await store.models.switch(NO_MODEL, second)
    assert not await store.models.switch(NO_MODEL, first)
    assert await store.models.serving() == second


async def test_a_summary_is_used_only_while_it_is_true(store, simulation):
    history = long_history(simulation)

    async def read():
        summary, listens = await store.summaries.read(ANA)
        later = np.count_nonzero(listens.time >= week_start(np.array(summary.until)))
        return summary.until > 0, summary.encounters.listens.sum() + later

    await Merger(store).merge(arrivals(history), Tombstones.of([]))
    await store.summaries.renew([ANA])
    await deliver(store, scrobble(MONDAY + 3 * WEEK), 2)
    assert await read() == (True, len(history) + 1)

    # The number of listens stays the same.
    await deliver(
        store, DeleteListen(**scrobble(history[5]["listened_at"], **_song(history[5]))), 3
    )
    await deliver(store, scrobble(history[5]["listened_at"]), 4)
    assert await read() == (False, len(history) + 1)
    await store.summaries.renew([ANA])
    assert await read() == (True, len(history) + 1)

    await deliver(store, EraseListener(user="ana"), 5)
    assert await read() == (False, 0)
    await store.summaries.renew([ANA])
    assert await store.database.find_keys("summaries") == []


def _song(listen):
    return {"artist": listen["artist"], "track": listen["track"]}
