"""Each method on data with a planted answer."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from segue.contracts.edits import Love, Shown
from segue.contracts.playlists import MakePlaylist
from segue.history.calendar import DAY
from segue.playlists.audience import Audience
from segue.playlists.building import build_case_base
from segue.playlists.radio import predicted_ratings
from segue.playlists.stage import Stage
from segue.ranking.seeds import find_music
from segue.simulation.listeners import SCENES, scene_of
from segue.taste.atlas import Atlas
from segue.taste.neighbours import NeighbourGraph
from tests.builders import MONDAY, scrobble
from tests.unit.playlists.world import NOW, World, playlist, seed, words


def scenes(reply):
    return [None if i.artist.startswith("Band") else scene_of(i.artist) for i in reply.items]


def points(world, reply):
    found = (find_music(world.snapshot.repertoire, f"{i.artist} - {i.track}") for i in reply.items)
    return world.snapshot.atlas.map.coordinates[[track for track, _ in found]]


def stayers(simulation, scene):
    planted = simulation.planted.items()
    return [user for user, each in planted if each.scene == scene and each.moves_in is None]


def plays(songs, user="ana", start=MONDAY, **optional):
    return [
        scrobble(start + 300 * place, f"Song {word}", user, f"Band {word}", **optional)
        for place, word in enumerate(songs)
    ]


def test_the_penalty_on_popularity_turns_to_rarer_songs():
    rng, fame = np.random.default_rng(0), 1 / np.arange(1, 201)
    lists = [rng.choice(200, 12, replace=False, p=fame / fame.sum()) for _ in range(300)]
    world = World.of_playlists([playlist(str(n), songs) for n, songs in enumerate(lists)])
    replies = (world.ask(seed=seed(30), popularity_penalty=each) for each in (0, 0.5, 1))
    ranks = [np.mean([int(item.track.split()[1]) for item in each.items]) for each in replies]
    assert ranks[0] < ranks[1] < ranks[2]


def test_the_long_term_profile_decides_between_equal_patterns():
    lists = [playlist("One", "szab"), playlist("Two", "syac")]
    world = World.of_playlists(lists, plays("zzz", "ana") + plays("yyy", "bo"))
    assert words(world.ask(seed=seed("s"), count=2, user="ana")) == "sz"
    assert words(world.ask(seed=seed("s"), count=2, user="bo")) == "sy"
    loved = [Love(user="cy", artist="Band y")]
    assert words(world.ask(loved, seed=seed("s"), count=2, user="cy")) == "sy"


def test_similar_songs_are_among_the_nearest_on_the_map(world):
    everything = world.snapshot.atlas.map.coordinates
    found = points(world, world.ask(seed="Amber Horns", method="similar", count=10))
    limit = np.sort(np.linalg.norm(everything - found[0], axis=1))[60]
    assert np.linalg.norm(found - found[0], axis=1).max() <= limit


def test_a_path_takes_even_steps_along_a_ring_of_songs():
    angles = np.radians(np.arange(0, 360, 3))
    ring = World.of_playlists([playlist("Ring", range(120))]).stage.base.songs
    degrees = np.array([int(title.split()[1]) for title in ring.titles])
    points = np.column_stack([np.cos(angles), np.sin(angles)])[degrees].astype(np.float32)
    music_map = replace(ring, coordinates=150 * points + 40)
    stage = Stage.of("v1", build_case_base(music_map, None, []))
    snapshot = SimpleNamespace(atlas=Atlas(music_map, NeighbourGraph.build(music_map.coordinates)))
    reply = World(stage, snapshot).ask(seed=seed(0), to=seed(50), count=11)
    steps = np.diff([int(item.track.split()[1]) for item in reply.items])
    assert set(steps) <= {4, 5, 6}


def test_a_journey_grows_less_familiar_and_ends_in_the_next_scene(world, simulation):
    onward = []
    for scene in range(len(SCENES)):
        for user in stayers(simulation, scene)[:3]:
            reply, own = world.ask(user=user), simulation.listens.filter(user=user)
            songs, artists = set(own.select("artist", "track").rows()), set(own["artist"])
            known = [((i.artist, i.track) in songs) + (i.artist in artists) for i in reply.items]
            assert known == sorted(known, reverse=True)
            assert (known[0], known[-1], scenes(reply)[0]) == (2, 0, scene)
            if "moved toward" in reply.summary:
                onward.append(scenes(reply)[-1] == (scene + 1) % len(SCENES))
    assert len(onward) > 8
    assert np.mean(onward) > 0.7


def test_a_group_hears_every_members_music_even_when_one_is_outnumbered(world, simulation):
    group = [*stayers(simulation, 0)[:3], stayers(simulation, 3)[0]]
    heard = Counter(scenes(world.ask(group=group, count=20)))
    assert min(heard[0], heard[3]) >= 7


def test_smart_radio_plays_a_programme_of_the_listeners_scene(world, simulation):
    for scene, name in enumerate(SCENES):
        reply = world.ask(user=stayers(simulation, scene)[0], method="radio", count=12)
        assert reply.programme.title.startswith(name)


def test_neighbours_rate_what_the_listener_has_not(world, simulation):
    user = stayers(simulation, 2)[0]
    audience = Audience.of(world.stage, [world.listener(user)], MakePlaylist(user=user), NOW)
    songs = world.stage.base.from_map
    alone, helped = (
        predicted_ratings(audience, each, songs, 0)[0] for each in (None, world.snapshot.expertise)
    )
    own = audience.members[0].songs[songs]
    np.testing.assert_array_equal(helped[own != 0], own[own != 0])
    voted = [scene_of(world.stage.base.songs.artist_of(n)) for n in songs[helped != alone]]
    assert Counter(voted).most_common(1)[0][0] == 2


@pytest.fixture(scope="module")
def station():
    """Ana has played all of Known long ago, and half of Mixed, whose other half Bo has played."""
    lists = [
        playlist("Known", "qazwsx"),
        playlist("Mixed", "qaplok"),
        playlist("Other", "mjunhy"),
        playlist("Private", "xswzaq", user="bo"),
    ]
    history = plays("qazwsx" * 3) + plays("m", start=MONDAY + 30 * DAY)
    return World.of_playlists(
        lists, history + plays("qazwsx!", "bo") + plays("!", "bo", MONDAY + 30 * DAY)
    )


def radio(world, user="ana", **options):
    return world.ask(user=user, method="radio", count=6, **{"context": 0} | options)


def test_a_programme_is_played_whole_and_in_order(station):
    reply = radio(station, novelty=0)
    assert (reply.programme.title, words(reply), reply.note) == ("Known", "qazwsx", None)


def test_novelty_turns_from_songs_that_are_already_rated(station):
    assert radio(station, novelty=1).programme.title != "Known"


def test_context_turns_to_what_was_played_last():
    lists = [playlist("Old", "qazwsx"), playlist("New", "mjunhy")]
    history = plays("qazwsx" * 9) + plays("mj" * 5, start=MONDAY + 30 * DAY)
    world = World.of_playlists(lists, history)
    assert [radio(world, context=each).programme.title for each in (0, 1)] == ["Old", "New"]


def test_a_programme_rests_after_it_was_shown_or_played(station):
    shown = [Shown(user="ana", items=[item.model_dump() for item in radio(station).items])]
    assert radio(station).programme.title == "Known"
    assert radio(station, edits=shown).programme.title != "Known"
    assert radio(station, edits=shown, now=NOW + 8 * DAY).programme.title == "Known"
    assert radio(station, repeat_days=40).programme.title != "Known"


def test_private_and_deleted_programmes_are_not_played(station):
    programmes = station.stage.base.programmes
    gone = programmes.editions[programmes.shared].tolist()
    assert radio(station, "bo", withdrawn=gone).programme.title == "Private"
    made = radio(station, "ana", withdrawn=gone)
    assert made.programme.title.startswith("Around")
    assert len(made.items) == 6


@pytest.mark.parametrize(
    ("rules", "options", "expected"),
    [
        ([("play_count", ">", 1)], {}, "qa"),
        ([("play_count", "=", 0)], {}, "sx"),
        ([("play_count", ">=", 1), ("skip_count", "<", 1)], {}, "qzw"),
        ([("play_count", ">", 2), ("skip_count", ">", 1)], {"match": "any"}, "qs"),
        ([("last_played", "within_days", 7)], {}, "zw"),
        ([("last_played", "not_within_days", 7)], {}, "qasx"),
        ([("play_count", ">", 0)], {"select": "most_played", "count": 2}, "qa"),
        ([("play_count", ">", 0)], {"select": "latest", "count": 1}, "w"),
        ([("play_count", ">", 0)], {"select": "longest_ago", "count": 1}, "a"),
        ([("play_count", ">", 99)], {}, ""),
    ],
)
def test_rules_choose_the_songs(rules, options, expected):
    history = plays("qaqaq") + plays("zw", start=MONDAY + 30 * DAY)
    history += plays("sas", start=MONDAY + DAY, skipped=True)
    world = World.of_playlists([playlist("All", "qazwsx")], history)
    typed = [dict(zip(("field", "op", "value"), rule, strict=True)) for rule in rules]
    assert sorted(words(world.ask(user="ana", rules=typed, **options))) == sorted(expected)


def test_a_smart_playlist_takes_the_order_of_the_cases():
    world = World.of_playlists([playlist("All", "qazwsxed")], plays("xwqsza"))
    rules = [{"field": "play_count", "op": ">", "value": 0}]
    assert words(world.ask(user="ana", rules=rules)) == "qazwsx"


def test_rules_on_tags(world):
    def ask(*rules):
        return set(
            scenes(world.ask(rules=[{"field": "tag", "op": o, "value": v} for o, v in rules]))
        )

    assert ask(("is", "horns")) == {3}
    assert ask(("contains", "ers"), ("is_not", "Fiddlers")) == {1}
