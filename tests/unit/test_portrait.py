"""What the page is drawn from."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from segue.catalogue.meanings import Meanings
from segue.contracts.requests import Recommend
from segue.contracts.scrobbles import MAX_RECORD_BYTES
from segue.history.calendar import WEEK
from segue.history.feedback import Feedback
from segue.ranking.listener import Listener
from segue.ranking.pipeline import answer
from segue.ranking.snapshot import Snapshot
from segue.report.currents import MIN_LISTENERS, currents_of
from segue.report.diary import Diary
from segue.report.plane import Plane
from segue.report.portrait import portray
from segue.simulation.listeners import scene_of
from segue.taste.field import Field
from segue.taste.map import MusicMap
from segue.taste.neighbours import NeighbourGraph
from tests.builders import MONDAY, arrivals, long_history, scrobble, transitions_of

FLAT, REACH = Plane(np.zeros(3), np.eye(3)[:, :2]), np.array([60.0, 40.0])


@pytest.fixture(scope="module")
def snapshot(model):
    """Listeners everywhere move along the first axis."""
    starts = model.map.artist_centres
    field = Field.of(transitions_of(starts, np.tile(50 * np.eye(10)[0], (len(starts), 1))))
    return Snapshot.of("v1", model, NeighbourGraph.build(model.map.coordinates), field)


def drawn(scrobbles, snapshot=None):
    got = arrivals(scrobbles)
    listener = Listener.of(got.listens, Feedback.empty(), Meanings.resolve(got.spellings), 0)
    diary = Diary.of(listener.plays, snapshot.atlas.map if snapshot else MusicMap.blank())
    spellings = {each: got.spellings[each] for each in diary.unnamed}
    return portray("ana", listener, diary, spellings, snapshot), listener


def test_weeks_and_bands_count_the_plays_and_need_no_model():
    artists = [["Low", "low", "Ana feat. Bo"], [], ["Ana", "Cy", "Cy", "Di", "Low", "Low", "Low"]]
    portrait, _ = drawn(
        scrobble(MONDAY + week * WEEK + 300 * n, artist=artist)
        for week, played in enumerate(artists)
        for n, artist in enumerate(played)
    )

    told = [(week.plays, [name.title() for name in week.artists]) for week in portrait.weeks]
    assert told == [(3, ["Low", "Ana"]), (0, []), (7, ["Low", "Cy", "Ana"])]
    bands = {band.artist.title(): band.plays for band in portrait.stream.bands}
    assert bands == Counter(Low=5, Ana=2, Cy=2, Di=1)
    assert (portrait.listens, portrait.artists, portrait.sheet) == (10, 4, None)


def test_a_stray_listen_years_later_does_not_squeeze_the_others():
    portrait, _ = drawn(scrobble(MONDAY + week * WEEK) for week in (-800, -790, 0))
    assert [week.plays for week in portrait.weeks] == [1, *[0] * 9, 1, *[0] * 4, 1]
    assert str(portrait.weeks[-1].start) == "2023-11-13"


def test_skips_alone_give_an_empty_portrait(snapshot):
    portrait, _ = drawn([scrobble(skipped=True)], snapshot)
    assert (portrait.listens, portrait.weeks, portrait.stream.bands) == (1, [], [])


def test_one_play_has_a_place_on_the_sheet(simulation, snapshot):
    artist, track = simulation.listens.select("artist", "track").row(0)
    sheet = drawn([scrobble(track=track, artist=artist)], snapshot)[0].sheet
    assert sheet.points == sheet.trail == [sheet.present]
    assert artist in [each.artist for each in sheet.landmarks]


def test_planted_phases_are_named_and_the_path_leads_past_their_artists(simulation, snapshot):
    portrait, listener = drawn(long_history(simulation), snapshot)
    sheet, places = portrait.sheet, {it.artist: it.point for it in portrait.sheet.landmarks}

    assert [{*map(scene_of, phase.artists)} for phase in portrait.phases] == [{0}, {1}, {2}]
    for phase in portrait.phases:
        middle = np.array(sheet.trail[(phase.first + phase.last) // 2])
        nearest = min(places, key=lambda artist: np.linalg.norm(middle - places[artist]))
        assert scene_of(nearest) == scene_of(phase.artists[0])
    before, after = (scene_of(it.artists[0]) for it in (portrait.move.before, portrait.move.after))
    assert before < after
    assert sheet.trail[0][0] < sheet.trail[-1][0]
    assert (np.abs([*sheet.trail, sheet.ahead]) < sheet.reach).all()
    assert sheet.shown > 0.9
    told = answer(snapshot, Recommend(user="ana", adventure=1), listener, 0).heading
    assert sheet.heading == told.summary


def test_without_other_listeners_there_is_no_field_and_no_way_ahead(simulation, snapshot):
    alone = replace(snapshot, field=Field.of(snapshot.field.refined[:0]))
    sheet = drawn(long_history(simulation, listens=600), alone)[0].sheet
    assert (sheet.currents, sheet.ahead) == ([], None)
    assert sheet.heading.startswith("Too few listeners")


def field_of(listeners, vector=(30, 30, 0)):
    starts = np.random.default_rng(0).normal(0, 5, (listeners, 3))
    return Field.of(transitions_of(starts, np.tile(vector, (listeners, 1))))


def test_a_current_takes_several_other_listeners():
    assert currents_of(field_of(MIN_LISTENERS), FLAT, REACH, but=None)
    assert not currents_of(field_of(MIN_LISTENERS), FLAT, REACH, but=0)


def test_currents_tell_a_rough_direction_and_no_length():
    short, long = (
        currents_of(field_of(9, it), FLAT, REACH, None) for it in [(9, 7, 0), (90, 80, 0)]
    )
    assert short == long
    assert {(it.angle, it.flatness, it.coherence) for it in long} == {(40, 1, 1)}


def test_the_fields_regions_are_those_that_recommendations_follow():
    rng = np.random.default_rng(0)
    field = Field.of(transitions_of(*rng.normal(0, 40, (2, 50, 3))))
    points = np.vstack([field.refined.start[:5], [170, 0, 0], [900, 0, 0]])
    regions = field.fitted_regions(points, but=3)

    assert regions.transitions[-1] == 0
    for row, point in enumerate(points[:-1]):
        expected = field.region(point, "fitted", but=3)
        assert regions.transitions[row] == expected.transitions
        assert regions.vector[row] == pytest.approx(expected.vector)
        assert regions.coherence[row] == pytest.approx(expected.coherence)


def test_decades_of_long_names_fit_a_reply(simulation, snapshot):
    artist, track = simulation.listens.select("artist", "track").row(0)
    plays = [
        scrobble(
            MONDAY - week * WEEK + 300 * n, track, artist=f"{week} {n} {'é' * 990}" if n else artist
        )
        for week in range(1240)
        for n in range(4)
    ]
    assert len(drawn(plays, snapshot)[0].model_dump_json().encode()) < MAX_RECORD_BYTES
