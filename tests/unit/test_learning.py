import numpy as np
import pytest

from segue.errors import TooLittleData
from segue.history.calendar import week_of
from segue.history.listens import listener_id
from segue.simulation.listeners import FIRST_MONDAY, scene_of
from segue.taste.centroids import weekly_centroids
from segue.taste.transitions import find_transitions
from segue.training.corpus import Corpus
from segue.training.learn import Lessons, learn
from tests.builders import MONDAY, arrivals, scrobble


def learn_from(scrobbles, earlier=None):
    got = arrivals(scrobbles)
    return learn(Corpus.of(got.listens, got.spellings), 10, earlier, Lessons([], None))


def test_tracks_of_a_scene_lie_together(model):
    points = model.map.coordinates
    scenes = np.array([scene_of(model.map.artist_of(track)) for track in range(len(points))])
    nearest = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)[:, 1:11]
    assert (scenes[nearest] == scenes[:, None]).mean() > 0.95


def test_the_spread_of_plays_is_150(model, corpus):
    points = model.map.coordinates[model.map.tracks(corpus.charts.track)]
    spread = np.average((points**2).sum(axis=1), weights=corpus.charts.plays) ** 0.5
    assert spread == pytest.approx(150, rel=0.01)


def test_planted_moves_are_found_when_they_happened(simulation, corpus, model):
    found = find_transitions(weekly_centroids(corpus.charts, model.map))
    lengths, first = np.linalg.norm(found.vector, axis=1), week_of(FIRST_MONDAY)
    movers, stayers = [], []
    for user, planted in simulation.planted.items():
        row = found.listener.tolist().index(listener_id(user))
        (stayers if planted.moves_in is None else movers).append(lengths[row])
        if planted.moves_in is not None:
            assert found.began[row] - 2 <= first + planted.moves_in <= found.ended[row] + 2
    assert min(movers) > 2 * max(stayers)


def test_a_new_map_is_turned_onto_the_last(simulation, model):
    later = learn_from(
        simulation.listens.sample(fraction=0.9, seed=0).iter_rows(named=True), model.map
    )
    before = model.map.coordinates[model.map.tracks(later.map.track_keys)]
    assert np.median(np.linalg.norm(later.map.coordinates - before, axis=1)) < 20


def test_one_persons_track_stays_off_the_map_and_one_clock_does_not_set_the_time(simulation):
    rows = [*simulation.listens.iter_rows(named=True), scrobble(MONDAY + 10**8, "Voice memo")]
    model = learn_from(rows)
    assert "Voice memo" not in model.map.titles
    assert model.card.now.timestamp() <= simulation.listens["listened_at"].max()


@pytest.mark.parametrize("tracks", [0, 1, 300])
def test_too_little_data_says_what_it_takes(tracks):
    with pytest.raises(TooLittleData, match="3 listeners"):
        learn_from([scrobble(MONDAY + 9999 * i, f"Song {i}") for i in range(tracks)])
