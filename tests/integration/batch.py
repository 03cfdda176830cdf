"""Compares everything that an instance has stored with a naive computation from scratch."""

from collections import defaultdict

import pytest

from segue.history.calendar import monday
from segue.history.listens import listener_id
from segue.store.store import Store
from tests import naive


async def assert_state_is_that_of(instance, scrobbles):
    histories = defaultdict(set)
    for each in scrobbles:
        histories[listener_id(each["user"])].add(
            (each["listened_at"], (each["artist"], each["track"]))
        )

    async with Store.open(instance.settings) as store:
        version, totals = await store.models.serving(), await store.histories.totals()
        everybody = list(await store.histories.heads())
        listens = (await store.histories.read(dict.fromkeys(everybody), version.name)).listens()
        spellings, music_map = await store.spellings.all(), store.files.map(version)
        weeks, _ = await store.tastes.weeks(version, everybody)
        found = await store.tastes.transitions(version)
        refined, indexed = await store.refined.read(version), await store.snapshots.read(version)

    stored = defaultdict(set)
    for listener, time, spelling, _ in zip(
        *(c.tolist() for c in listens.columns().values()), strict=True
    ):
        stored[listener].add((time, spellings[spelling][:2]))
    lost = sum(len(history - stored[listener]) for listener, history in histories.items())
    assert not lost, f"listens lost: {lost}"
    assert stored == histories
    assert (totals.users, totals.listens) == (len(histories), sum(map(len, histories.values())))
    assert set(weeks.listener.tolist()) == set(histories)

    names = [(music_map.artist_of(track), title) for track, title in enumerate(music_map.titles)]
    points = dict(zip(names, music_map.coordinates, strict=True))
    transitions = {}
    for listener, history in histories.items():
        centroids = _compare_weeks(weeks[weeks.listener == listener], history, points)
        if expected := naive.transition(centroids):
            _, start, end, ratio = expected
            own = found[found.listener == listener]
            assert [*own.start[0], *own.end[0], own.ratio[0]] == pytest.approx(
                [*start, *end, ratio], abs=1e-3
            )
            transitions[listener] = start, end
    assert sorted(found.listener.tolist()) == sorted(transitions)
    assert refined.listener.tolist() == sorted(naive.refine(transitions))
    assert indexed.refined.end.tolist() == refined.end.tolist()
    for row, start in enumerate(refined.start):
        assert indexed.starts.nearest(start, 1).tolist() == [row]
    return refined


def _compare_weeks(weeks, history, points):
    charts, centroids = sorted(naive.weekly_charts(history).items()), []
    assert [monday(week) for week in weeks.week.tolist()] == [start for start, _ in charts]
    assert weeks.plays.tolist() == [chart.total() for _, chart in charts]
    for row, (_, chart) in enumerate(charts):
        mapped = [track for track in chart if track in points]
        assert weeks.placed[row] == bool(mapped)
        if mapped:
            inputs = [points[track] for track in mapped], [chart[track] for track in mapped]
            centroids.append(naive.centroid(*inputs))
            assert abs(weeks.centroid[row] - centroids[-1]).max() < 1e-3
            assert abs(weeks.deviation[row] - naive.deviation(*inputs)) < 1e-3
    return centroids
