from dataclasses import replace

import numpy as np
import pytest

from segue.catalogue.imported import Imported
from segue.catalogue.meanings import Meanings
from segue.contracts.requests import Recommend, Song
from segue.errors import OffTheMap, UnknownSong
from segue.history.feedback import Feedback
from segue.history.listens import listener_id
from segue.ranking import pipeline
from segue.ranking.listener import Listener
from segue.ranking.profile import build_profile
from segue.ranking.repertoire import Repertoire
from segue.ranking.seeds import find_music
from segue.ranking.snapshot import Snapshot
from segue.simulation.listeners import SCENES, scene_of
from segue.taste.centroids import weekly_centroids
from segue.taste.field import Field
from segue.taste.neighbours import NeighbourGraph
from segue.taste.refinement import refine
from segue.taste.transitions import find_transitions
from tests.builders import arrivals, map_of, scrobble, transitions_of


def field_of(refined):
    return Field(refined, NeighbourGraph.build(refined.start))


@pytest.fixture(scope="module")
def snapshot(corpus, model):
    refined = refine(find_transitions(weekly_centroids(corpus.charts, model.map)))
    return Snapshot.of("v1", model, NeighbourGraph.build(model.map.coordinates), field_of(refined))


def profile(snapshot, listens, meanings):
    listener = Listener.of(listens, Feedback.empty(), meanings, 0)
    return build_profile(snapshot, listener, Recommend(user="ana"))


def recommend(snapshot, profile, count, region):
    request = Recommend(user="ana", count=count, region=region, strategy="transition")
    return pipeline.recommend(snapshot, request, profile)


@pytest.fixture(scope="module")
def profile_of(everybody, model, snapshot):
    listens = everybody.listens
    return lambda user: profile(
        snapshot, listens[listens.listener == listener_id(user)], model.meanings
    )


def test_those_who_stayed_are_sent_where_the_others_went(simulation, snapshot, profile_of):
    followed, onward = [], []
    for user, planted in simulation.planted.items():
        if planted.moves_in is None:
            answer = recommend(snapshot, profile_of(user), 5, "mean_end")
            followed.append(answer.heading.followed)
            if answer.heading.followed:
                onward += [
                    (scene_of(i.artist) - planted.scene) % len(SCENES) == 1 for i in answer.items
                ]
    assert np.mean(followed) > 0.6
    assert np.mean(onward) > 0.7


@pytest.mark.parametrize("count", [1, 20, 500])
def test_a_list_has_one_song_each_by_new_artists(simulation, snapshot, profile_of, count):
    played = set(simulation.listens.filter(user="simulated_007")["artist"])
    new = set(snapshot.atlas.map.artist_names) - played

    answer = recommend(snapshot, profile_of("simulated_007"), count, "mean_vector")

    artists, scores = [i.artist for i in answer.items], [i.score for i in answer.items]
    assert len(set(artists) & new) == len(artists) == min(count, len(new))
    assert (answer.note is not None) == (count > len(new))
    assert scores == sorted(scores, reverse=True)
    assert "simulated" not in answer.model_dump_json()


@pytest.mark.parametrize(("vectors", "says"), [(0, "Too few"), (2, "different ways")])
def test_without_a_coherent_region_the_answer_says_so(snapshot, profile_of, vectors, says):
    start = profile_of("simulated_000")
    opposed = transitions_of([start.point] * 2, [[9] * 10, [-9] * 10])[:vectors]

    answer = recommend(replace(snapshot, field=field_of(opposed)), start, 5, "mean_end")

    assert not answer.heading.followed
    assert says in answer.heading.summary
    assert [item.reason.endswith("close to your taste") for item in answer.items] == [True] * 5


def test_liked_songs_set_the_start(model, snapshot):
    request = Recommend(like=[snapshot.repertoire.name(track) for track in (3, 8)])
    start = build_profile(snapshot, Listener.nobody(), request)
    assert start.point == pytest.approx(model.map.coordinates[[3, 8]].mean(axis=0), abs=1e-3)
    assert set(np.flatnonzero(start.known)) == set(model.map.track_artists[[3, 8]])


def test_unmapped_tracks_fall_back_on_their_artist(snapshot):
    def start(artist):
        got = arrivals([scrobble(artist=artist, track="A rare B-side")])
        return profile(snapshot, got.listens, Meanings.resolve(got.spellings))

    assert start("amber horns").known.sum() == 1
    with pytest.raises(OffTheMap, match="--like"):
        start("Nobody")


def test_songs_are_found_whatever_their_case_and_dashes():
    music_map = map_of({"Words - Live": (0, 0), "Lullaby": (1, 1)})
    repertoire = Repertoire.of(music_map, music_map.track_listeners, Imported())
    found = music_map.titles.index("Words - Live"), 0
    assert find_music(repertoire, "Low - Words (2011 Remaster)") == found
    assert find_music(repertoire, "LOW \N{EN DASH} words - live") == found
    assert find_music(repertoire, Song(artist="Low", track="Words - Live")) == found
    with pytest.raises(UnknownSong, match='Did you mean "Low - Lullaby"'):
        find_music(repertoire, "Loww - Lulaby")
    with pytest.raises(UnknownSong, match="Artist - Title"):
        find_music(repertoire, "Lullaby")
