import io
import math
from dataclasses import replace

import numpy as np
import pytest

from segue.contracts.requests import Recommend
from segue.evaluation.thesis import controls
from segue.evaluation.thesis.angles import angle, headline
from segue.evaluation.thesis.areas import in_balls, in_cones
from segue.evaluation.thesis.cheap import cheap_vectors
from segue.evaluation.thesis.measure import measure_thesis
from segue.evaluation.thesis.plots import figures
from segue.evaluation.thesis.report import ThesisReport
from segue.evaluation.thesis.statistics import measure_statistics
from segue.taste.centroids import weekly_centroids
from segue.taste.transitions import find_transitions
from segue_cli import terminal
from segue_cli.thesis_tables import thesis
from tests.builders import map_of, transitions_of


@pytest.fixture(scope="module")
def report(corpus, model):
    return measure_thesis(corpus.charts, model.map)


@pytest.fixture(scope="module")
def found(corpus, model):
    return find_transitions(weekly_centroids(corpus.charts, model.map))


def printed(report, capsys):
    terminal.show(report, thesis)
    return capsys.readouterr().out


def test_planted_moves_are_found_and_the_cheap_explanations_miss_them(report):
    served = report.headline.served
    assert served.variant == Recommend(user="ana").region
    assert served.angles.region.high < min(e.low for e in served.angles.cheap.values())
    assert report.headline.reaches_thesis
    assert report.headline.beats_cheap
    areas = report.areas[0].areas
    assert areas["region"].cone_share.low > areas["random"].cone_share.high
    assert [trial.name for trial in report.future_work] == ["plain", "many phases", "out of holes"]
    assert report.future_work[1].angles.region.high < 0.7


def test_random_moves_miss_the_target(corpus, model, found):
    aimless = replace(found, end=found.start + np.random.default_rng(0).normal(0, 20, (240, 10)))
    chosen = controls.choose_controls(aimless, aimless, corpus.charts, model.map)
    assert not headline(chosen, "fitted").reaches_thesis


@pytest.mark.parametrize("budget", [300_000, 500])
def test_nothing_is_fitted_on_the_vector_under_test(corpus, model, found, monkeypatch, budget):
    monkeypatch.setattr(controls, "_REFINED_IN_ALL", budget)
    before = controls.choose_controls(found, found, corpus.charts, model.map)
    assert len({control.listener for control in before}) == math.ceil(0.3 * len(found))
    own = (found.listener == before[0].listener)[:, None]
    turned = replace(found, end=np.where(own, 2 * found.start - found.end, found.end))

    after = controls.choose_controls(turned, turned, corpus.charts, model.map)[0]

    assert after.vector == pytest.approx(-before[0].vector, abs=1e-3)
    assert after.field.refined.end.tolist() == before[0].field.refined.end.tolist()
    assert after.phase_field.refined.end.tolist() == before[0].phase_field.refined.end.tolist()
    assert after.cheap["both"].tolist() == before[0].cheap["both"].tolist()


def test_the_cheap_explanations_together_explain_a_drift_with_a_pull():
    starts, point = np.random.default_rng(0).normal(9, 50, (40, 2)), np.array([100.0, 0])
    cheap = cheap_vectors(point, transitions_of(starts, [0, 30] - 0.4 * starts))
    assert cheap["both"] == pytest.approx([-40, 30], abs=1e-3)
    assert angle(cheap["centre"], point) == pytest.approx(math.pi)
    assert angle(np.zeros(2), point) == pytest.approx(math.pi / 2)


def test_balls_and_cones_hold_what_the_thesis_says():
    axis = np.array([[10.0, 0]])
    songs = np.array([[19, 0], [21, 0], [1, 1.7], [1, 1.8], [11, 16], [-1, 0]])
    assert in_balls(songs, axis).tolist() == [[1, 0, 1, 1, 0, 0]]
    assert in_cones(songs, axis, bounded=True).tolist() == [[1, 0, 1, 0, 1, 0]]
    assert in_cones(songs, axis, bounded=False).tolist() == [[1, 1, 1, 0, 1, 0]]


def test_statistics_of_a_map_that_can_be_measured_by_hand():
    found = transitions_of([[0, 3], [10, 3], [0, 0], [0, 0]], [[0, 25], [0, 35], [1, 0], [2, 0]])
    statistics = measure_statistics(9, found, map_of({"a": (0, 0), "b": (10, 0)}))
    assert [count.value for count in statistics.counts] == [9, 5, 4, 2, 2]
    means = [distance.value.mean for distance in statistics.distances]
    assert means == pytest.approx([10, 3, 3, 33, 30, 10, math.hypot(10, 10)])
    assert (statistics.lengths.counts, statistics.lengths.least_long) == ([2, 0, 1, 1], 25)


def test_the_report_shows_the_published_values_and_no_listener(report, corpus, capsys):
    text, as_json = printed(report, capsys), report.model_dump_json()
    best = next(r for r in text.split("Table 3.5")[1].splitlines() if r.startswith("15"))
    assert all(value in best for value in ("(54%)", "(1.04)", "(0.81)"))
    assert "\N{REPLACEMENT CHARACTER}" not in text
    assert not any(str(each) in text + as_json for each in np.unique(corpus.charts.listener))
    drawn = figures(report)
    assert list(drawn) == ["transition-lengths", "angles", "cones"]
    for figure in drawn.values():
        figure.savefig(io.BytesIO(), dpi=20)


@pytest.mark.parametrize("listeners", [0, 1, 2, 5, 12])
def test_few_transitions_give_a_report(corpus, model, capsys, listeners):
    charts = corpus.charts
    few = charts[np.isin(charts.listener, np.unique(charts.listener)[:listeners])]

    report = measure_thesis(few, model.map)

    assert report.controls == math.ceil(0.3 * listeners)
    # NaN would come back as null, and be refused.
    assert ThesisReport.model_validate_json(report.model_dump_json()) == report
    text = printed(report, capsys)
    assert ("too few transitions" in text) == ("angles" not in figures(report))
    assert listeners > 1 or "too few transitions" in text
