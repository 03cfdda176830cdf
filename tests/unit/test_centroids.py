import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.catalogue.meanings import Meanings
from segue.history.calendar import WEEK, monday
from segue.history.plays import weekly_charts
from segue.taste.centroids import weekly_centroids
from tests import naive
from tests.builders import MONDAY, arrivals, map_of, scrobble

POINTS = dict(zip("abcde", np.random.default_rng(0).normal(0, 50, (5, 4)).round(), strict=True))
# Crowded around the turns of weeks, where the rules are hardest.
times = st.builds(lambda w, s: MONDAY + w * WEEK + s, st.integers(0, 3), st.integers(-150, 150))


def weeks_from(scrobbles, points=POINTS):
    got = arrivals(scrobbles)
    charts = weekly_charts(got.listens.distinct(), Meanings.resolve(got.spellings))
    return weekly_centroids(charts, map_of(points))


@given(st.lists(st.tuples(times, st.sampled_from("abcdez")), max_size=60))
def test_weeks_agree_with_the_equations(listens):
    weeks = weeks_from([scrobble(time, track) for time, track in listens])
    charts = naive.weekly_charts(listens)

    assert [monday(week) for week in weeks.week.tolist()] == sorted(charts)
    for row, (_, chart) in enumerate(sorted(charts.items())):
        assert weeks.plays[row] == chart.total()
        mapped = [track for track in chart if track in POINTS]
        assert weeks.placed[row] == bool(mapped)
        if mapped:
            inputs = [POINTS[track] for track in mapped], [chart[track] for track in mapped]
            assert weeks.centroid[row] == pytest.approx(naive.centroid(*inputs), abs=1e-3)
            assert weeks.deviation[row] == pytest.approx(naive.deviation(*inputs), abs=1e-3)


def test_a_week_worked_by_hand():
    plays = [scrobble(MONDAY + 100 * i, track) for i, track in enumerate("aaab")]
    weeks = weeks_from(plays, {"a": (0, 0), "b": (4, 8)})

    assert weeks.centroid.tolist() == [[1, 2]]
    # (9 * 1 + 1 * 9) / 10 on the first axis, and four times that on the second.
    assert weeks.deviation[0] == pytest.approx((1.8**0.5 + 7.2**0.5) / 2**0.5)


@pytest.mark.parametrize(("gap", "plays"), [(59, 1), (60, 2)])
def test_a_restart_within_a_minute_counts_once(gap, plays):
    assert weeks_from([scrobble(MONDAY, "a"), scrobble(MONDAY + gap, "A ")]).plays.tolist() == [
        plays
    ]


def test_a_skip_is_no_play():
    weeks = weeks_from([scrobble(MONDAY, "a", skipped=True), scrobble(MONDAY + 5, "b")])
    assert weeks.centroid.tolist() == [POINTS["b"].tolist()]


def test_listeners_do_not_mix():
    weeks = weeks_from([scrobble(track="a", user="ana"), scrobble(track="a", user="bo")])
    assert weeks.plays.tolist() == [1, 1]
