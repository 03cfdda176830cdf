import io
import math
from dataclasses import replace
from operator import attrgetter

import numpy as np
import polars as pl
import pytest

from segue.catalogue.resolution import artist_key
from segue.evaluation.discovery.baselines import BASELINES, Baseline, ease
from segue.evaluation.discovery.inputs import Inputs
from segue.evaluation.discovery.product import Product
from segue.evaluation.discovery.task import Task
from segue.evaluation.discovery.tuning import lists_of, tune
from segue.history.calendar import WEEK
from segue.history.listens import listener_id
from segue.simulation.listeners import FIRST_MONDAY, simulate
from segue.store.archives import write_archive
from segue.training.rehearsal import Rehearsal
from tests.builders import corpus_of

CUT = FIRST_MONDAY + 36 * WEEK
BEFORE = pl.col("listened_at") < CUT


@pytest.fixture(scope="module")
def listens():
    return simulate(listeners=84, weeks=66).listens


@pytest.fixture(scope="module")
def task(listens):
    return Task.at(CUT, corpus_of(listens))


@pytest.fixture(scope="module")
def futures(listens):
    """Two corpora with one past. In the second, others play other music, spelt another way."""
    other = simulate(listeners=99, weeks=66, plays_a_week=14, seed=1).listens.filter(~BEFORE)
    other = other.with_columns(pl.col("artist").str.to_uppercase())
    return [corpus_of(each) for each in (listens, pl.concat([listens.filter(BEFORE), other]))]


def as_bytes(part):
    file = io.BytesIO()
    write_archive(file, part=part)
    file.seek(0)
    return {name: array.tobytes() for name, array in np.load(file).items()}


def test_listens_after_the_cut_change_no_model_and_no_list(futures, task):
    one, other = (Product.at(CUT, corpus)[0] for corpus in futures)
    assert one.snapshot.discovery.ranker.trees
    for part in (attrgetter("discovery"), attrgetter("atlas.map"), attrgetter("field.refined")):
        assert as_bytes(part(one.snapshot)) == as_bytes(part(other.snapshot))
    requests = task.requests["discovery"]
    assert one.lists(requests).tolist() == other.lists(requests).tolist()

    # A request after the cut sees the listens up to its second, and none from then on.
    upcoming = task.requests["next"]
    first = upcoming.within((upcoming.time == (time := upcoming.time.max()))[:, None])
    early, late = (replace(one, corpus=futures[0].before(t)) for t in (CUT, time))
    assert one.lists(first).tolist() == late.lists(first).tolist() != early.lists(first).tolist()


def test_listens_after_a_rehearsed_cut_change_no_feature(futures):
    rehearsals = [Rehearsal.at(CUT, corpus, 10) for corpus in futures]
    cases = [{case.listener: case for case in each.cases} for each in rehearsals]
    shared = cases[0].keys() & cases[1].keys()
    assert len(shared) > 30
    for listener in shared:
        pair = cases[0][listener], cases[1][listener]
        (one, _), (other, _) = map(Rehearsal.ask, rehearsals, pair, [CUT, CUT])
        everyone, features = np.arange(len(rehearsals[0].map.artist_keys)), list(one.features)
        assert np.array_equal(one.rows(everyone, features), other.rows(everyone, features))
        assert pair[0].artists.tolist() != pair[1].artists.tolist()


@pytest.mark.parametrize("name", BASELINES)
def test_no_baseline_sees_past_the_cut_either(futures, name):
    found = []
    for corpus in futures:
        inputs = Inputs(Task.at(CUT, corpus))
        lists = lists_of(BASELINES[name], inputs, "discovery", tune(BASELINES[name], None, "far"))
        listeners = inputs.task.requests["discovery"].listener.tolist()
        found.append(dict(zip(listeners, lists.tolist(), strict=True)))
    shared = found[0].keys() & found[1].keys()
    assert len(shared) > 30
    assert [found[0][each] for each in shared] == [found[1][each] for each in shared]


def test_the_truth_follows_its_definition(listens, task):
    past = listens.filter(BEFORE)
    later = listens.filter(~BEFORE, pl.col("listened_at") < CUT + 26 * WEEK)
    new = later.join(past, on=["user", "artist"], how="anti").join(past, on="artist", how="semi")
    taken = new.group_by("user", "artist").agg(pl.len(), pl.col("listened_at").min())
    expected = {
        (listener_id(user), artist_key(artist), time)
        for user, artist, plays, time in taken.rows()
        if plays >= 3
    }

    def truth(measure):
        requests = task.requests[measure]
        rows, artists = np.nonzero(requests.truth)
        assert requests.allowed[rows, artists].all()
        columns = requests.listener[rows], task.artists[artists], requests.time[rows]
        return set(zip(*(each.tolist() for each in columns), strict=True))

    assert truth("discovery") == {(listener, artist, CUT) for listener, artist, _ in expected}
    assert truth("next") == {each for each in expected if each[2] < CUT + 4 * WEEK}
    assert truth("far") < truth("discovery")
    assert task.requests["far"].allowed.sum(axis=1).max() <= len(task.artists) / 2


def test_ndcg_agrees_with_its_definition(task):
    requests = task.requests["discovery"]
    lists = requests.best(np.random.default_rng(0).random(requests.truth.shape))
    expected = [
        sum(truth[artist] / math.log2(place + 2) for place, artist in enumerate(artists))
        / sum(1 / math.log2(place + 2) for place in range(min(20, truth.sum())))
        for artists, truth in zip(lists, requests.truth, strict=True)
    ]
    assert requests.ndcg(lists) == pytest.approx(expected)


def test_the_ease_baseline_is_stecks_closed_form(task):
    inputs = Inputs(task)
    plays = inputs.matrix(13, "log").toarray().astype(float)
    inverse = np.linalg.inv(plays.T @ plays + 50 * np.eye(plays.shape[1]))
    expected = inputs.profiles("discovery", 13, "log") @ (-inverse / inverse.diagonal())
    new = task.requests["discovery"].allowed
    assert ease(inputs, "discovery", 13, "log", 13, 50)[new] == pytest.approx(
        expected[new], abs=1e-3
    )


def test_tuning_finds_the_best_settings(task):
    def score(inputs, measure, signal, noise):
        truth = inputs.task.requests[measure].truth
        return signal * truth + noise * np.random.default_rng(0).random(truth.shape)

    baseline = Baseline(score, {"signal": (0, 0.2, -1), "noise": (1, 3, 0.5)})
    assert tune(baseline, Inputs(task), "discovery") == {"signal": 0.2, "noise": 0.5}
