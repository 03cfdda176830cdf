"""The answer pipeline: feedback, options, tags and the library, under every strategy."""

from collections import Counter
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from segue.catalogue.imported import Holding, Imported, Tagging
from segue.catalogue.meanings import Meanings
from segue.contracts import edits
from segue.contracts.requests import Recommend, Strategy
from segue.errors import BadRequest, OffTheMap, UnknownSong, UnknownUser
from segue.history.calendar import DAY
from segue.history.feedback import Feedback
from segue.ranking.listener import Listener
from segue.ranking.pipeline import answer
from segue.ranking.profile import build_profile
from segue.ranking.snapshot import Snapshot
from segue.simulation.listeners import SCENES, scene_of
from segue.taste.field import Field
from segue.taste.neighbours import NeighbourGraph
from tests.builders import MONDAY, arrivals, scrobble, transitions_of

NOW = 1_800_000_000
STRATEGIES = get_args(Strategy)
HORNS, CHOIR = SCENES.index("Horns"), SCENES.index("Choir")


class World:
    def __init__(self, model, imported):
        still = transitions_of([[0] * 10], [[1] * 10])
        graph = NeighbourGraph.build(model.map.coordinates)
        field = Field(still, NeighbourGraph.build(still.start))
        self.snapshot = Snapshot.of("v1", model, graph, field, imported)

    def titles(self, artist):
        known = self.snapshot.repertoire
        tracks = known.tracks_by(np.array([known.artist_names.index(artist)]))
        return [known.titles[track] for track in tracks]

    def plays(self, scene, time=MONDAY):
        artists = [f"{first} {scene}" for first in ("Amber", "Basalt", "Cobalt", "Dusky", "Ember")]
        return [
            scrobble(time + 300 * n, self.titles(a)[0], artist=a) for n, a in enumerate(artists)
        ]

    def listener(self, plays, said=(), days_ago=0):
        got = arrivals(plays)
        feedback, spellings = Feedback.of([(e, 1000 * (NOW - days_ago * DAY)) for e in said])
        meanings = Meanings.resolve(got.spellings | spellings)
        return Listener.of(got.listens.distinct(), feedback, meanings, NOW)

    def ask(self, *said, plays=None, days_ago=0, user="ana", count=8, **options):
        listener = self.listener(self.plays("Horns") if plays is None else plays, said, days_ago)
        return answer(self.snapshot, Recommend(user=user, count=count, **options), listener, NOW)


def artists(reply):
    return [item.artist for item in reply.items]


def songs(reply):
    return [(item.artist, item.track) for item in reply.items]


def scene(reply):
    return Counter(map(scene_of, artists(reply))).most_common(1)[0][0]


@pytest.fixture(scope="module")
def bare(model):
    return World(model, Imported())


@pytest.fixture(scope="module")
def world(model):
    """Every other track is in the library, with two by an artist whom nobody has played."""
    music_map, names = model.map, [*model.map.artist_names, "Unplayed Horns"]
    tags = [Tagging(name, name.split()[1]) for name in names]
    tags += [Tagging(name, "Laid-back") for name in names if name[0] in "ABKLM"]
    library = [
        Holding(str(track), music_map.artist_of(track), music_map.titles[track])
        for track in range(0, len(music_map.titles), 2)
    ]
    library += [Holding(f"new-{t}", "Unplayed Horns", t) for t in ("Debut (Live)", "Debut")]
    return World(model, Imported(tags, library))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_blocks_dislikes_and_exclusions_hold_under_every_strategy(world, strategy):
    (artist, track), *_ = before = songs(world.ask(strategy=strategy))
    whole, live = {"user": "ana", "artist": artist.upper()}, f"{track} - Live"

    for edit in (edits.Block(**whole), edits.Dislike(**whole)):
        assert artist not in artists(world.ask(edit, strategy=strategy))
    for edit in (edits.Block(track=live, **whole), edits.Dislike(track=live, **whole)):
        assert before[0] not in songs(world.ask(edit, strategy=strategy))
    assert artist not in artists(world.ask(strategy=strategy, exclude=[artist, "No - Such"]))
    assert before[0] not in songs(world.ask(strategy=strategy, exclude=[f"{artist} - {track}"]))
    assert songs(world.ask(edits.Block(until=NOW, **whole), strategy=strategy)) == before


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_what_was_shown_stays_away_for_the_days_asked(world, strategy):
    first = world.ask(strategy=strategy)
    shown = edits.Shown(user="ana", items=[item.model_dump() for item in first.items])
    second = world.ask(shown, days_ago=3, not_shown_days=4, strategy=strategy)
    assert len(set(songs(second)) - set(songs(first))) == 8
    assert world.ask(shown, days_ago=3, not_shown_days=2, strategy=strategy) == first


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_library_and_tags_filter_every_strategy(world, strategy):
    held = {each.id: (each.artist, each.track) for each in world.snapshot.repertoire.library}
    only, never = (world.ask(strategy=strategy, library=it, count=4) for it in ("only", "never"))
    assert [held[item.track_id] for item in only.items] == songs(only)
    assert not set(songs(never)) & set(held.values())
    assert len(only.items) == len(never.items) == 4
    relaxed = world.ask(strategy=strategy, tags=["LAID BACK", "horns"], count=2)
    assert [(name[0] in "ABKLM", scene_of(name)) for name in artists(relaxed)] == [
        (True, HORNS)
    ] * 2


@pytest.mark.parametrize("strategy", [each for each in STRATEGIES if each != "chart"])
def test_a_newcomer_is_understood_from_five_plays_or_three_songs(world, strategy):
    three = [{"artist": it["artist"], "track": it["track"]} for it in world.plays("Choir")[:3]]
    loves = [edits.Love(user="ana", **song) for song in three]
    for reply in (
        world.ask(plays=world.plays("Choir"), strategy=strategy),
        world.ask(*loves, plays=[], strategy=strategy),
        world.ask(plays=[], user=None, like=three, strategy=strategy),
    ):
        assert (scene(reply), len(set(songs(reply))), reply.strategy) == (CHOIR, 8, strategy)
        assert not {tuple(song.values()) for song in three} & set(songs(reply))
        scores = [item.score for item in reply.items]
        assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_list_that_nothing_passes_is_empty_and_says_so(world, strategy):
    reply = world.ask(strategy=strategy, tags=["horns", "choir"])
    assert (reply.items, "only 0 of 8" in reply.note) == ([], True)


def test_an_artist_with_every_song_blocked_gives_way(bare):
    first = artists(bare.ask())[0]
    blocks = [edits.Block(user="ana", artist=first, track=title) for title in bare.titles(first)]
    assert songs(bare.ask(*blocks[:-1]))[0] == (first, blocks[-1].track)
    assert len(set(artists(bare.ask(*blocks))) - {first}) == 8


def test_the_window_and_left_out_artists_choose_the_plays_that_count(bare):
    old, new = bare.plays("Choir"), bare.plays("Horns", MONDAY + 30 * DAY)
    left_out = [edits.LeaveOut(user="ana", artist=play["artist"]) for play in new]
    assert scene(bare.ask(plays=old * 2 + new, history_days=7)) == HORNS
    assert scene(bare.ask(plays=old + new, history_until=MONDAY + DAY)) == CHOIR
    reply = bare.ask(*left_out, plays=old + new, count=500)
    assert {scene_of(name) for name in artists(reply)[:5]} == {CHOIR}
    assert not {play["artist"] for play in old + new} & set(artists(reply))


def test_ratings_and_skips_become_opinions_and_a_love_moves_the_start(bare):
    skips = [scrobble(MONDAY + n, "x", artist="Amber Horns", skipped=True) for n in range(4)]
    said = [
        edits.Love(user="ana", artist="Kelp Choir"),
        edits.Rate(user="ana", artist="Basalt Horns", track="x", stars=2),
    ]
    plain, opinionated = (
        build_profile(bare.snapshot, bare.listener(*each), Recommend(user="ana"))
        for each in [(bare.plays("Horns"),), (bare.plays("Horns") + skips, said)]
    )
    names = bare.snapshot.repertoire.artist_names
    opinions = {names[n]: opinionated.opinions[n] for n in np.flatnonzero(opinionated.opinions)}
    assert opinions == {"Amber Horns": -0.5, "Basalt Horns": -0.25, "Kelp Choir": 1}
    loved = bare.snapshot.places.centres[names.index("Kelp Choir")]
    assert np.linalg.norm(opinionated.point - loved) < 0.9 * np.linalg.norm(plain.point - loved)


def test_familiar_offers_no_version_of_a_song_that_was_heard(bare):
    heard, skipped, *unheard = bare.titles("Amber Horns")
    plays = [
        scrobble(MONDAY, f"{heard} - 2011 Remaster", artist="Amber Horns"),
        scrobble(MONDAY + 300, skipped, artist="Amber Horns", skipped=True),
    ]
    reply = bare.ask(plays=plays, strategy="familiar")
    assert songs(reply) == [("Amber Horns", title) for title in unheard]
    assert "played once" in reply.items[0].reason


@pytest.mark.parametrize("strategy", ["familiar", "chart"])
def test_no_list_has_two_versions_of_a_song(model, strategy):
    """Here the guests make a second artist, and every track is a take of one song."""
    names = [name.replace("Basalt Horns", "Amber Horns ft. B") for name in model.map.artist_names]
    titles = [f"Same (Take {n})" for n in range(len(model.map.titles))]
    takes = World(
        replace(model, map=replace(model.map, titles=titles, artist_names=names)), Imported()
    )
    plays = [scrobble(artist="Cobalt Horns")]
    listed = artists(takes.ask(plays=plays, strategy=strategy, count=500))
    assert len({name.removesuffix(" ft. B") for name in listed}) == len(listed) > 0


def test_an_unknown_listener_gets_a_chart_only_on_request(bare):
    with pytest.raises(UnknownUser):
        bare.ask(plays=[])
    with pytest.raises(OffTheMap):
        bare.ask(plays=[scrobble()])
    for plays in ([], [scrobble()]):
        reply = bare.ask(plays=plays, fallback="chart")
        assert (reply.strategy, "chart" in reply.heading.summary) == ("chart", True)
    names, evidence = bare.snapshot.repertoire.artist_names, bare.snapshot.discovery.evidence
    chart = [evidence.newcomers[names.index(artist)] for artist in artists(reply)]
    assert chart == sorted(evidence.newcomers, reverse=True)[:8]
    assert bare.ask(plays=[], strategy="chart") == reply
    assert bare.ask(fallback="chart") == bare.ask()


@pytest.mark.parametrize("strategy", ["tags", "hybrid", "similar_artists", "similar_songs"])
def test_tags_place_library_tracks_that_nobody_has_played(world, strategy):
    reply = world.ask(strategy=strategy, library="only", count=60)
    assert [i.track_id for i in reply.items if i.artist == "Unplayed Horns"] == ["new-Debut"]
    plays = [scrobble(artist="Unplayed Horns", track="Debut")]
    assert scene(world.ask(plays=plays, strategy=strategy)) == HORNS


@pytest.mark.parametrize("strategy", ["similar_artists", "similar_songs"])
def test_among_neighbours_shared_tags_decide(model, bare, strategy):
    ask = {"user": None, "plays": [], "like": ["Amber Horns"], "strategy": strategy}
    *_, last = near = artists(bare.ask(**ask))
    tags = [
        Tagging(name, "x" if name in ("Amber Horns", last) else name)
        for name in {*near, "Amber Horns"}
    ]
    assert last in artists(World(model, Imported(tags)).ask(**ask))[:2]


def test_tags_never_enter_the_default_strategy(world, bare):
    plays = [*world.plays("Choir"), scrobble(MONDAY + DAY, "Debut", artist="Unplayed Horns")]
    love = edits.Love(user="ana", artist="Unplayed Horns")
    tagged, plain = (each.ask(love, plays=plays, count=500) for each in (world, bare))
    assert (songs(tagged), tagged.heading) == (songs(plain), plain.heading)
    with pytest.raises(OffTheMap):
        world.ask(plays=plays[-1:])


def test_the_librarys_version_stands_for_the_maps(model, bare):
    artist, track = songs(bare.ask())[0]
    owner = World(model, Imported(library=[Holding("7", artist, f"{track} (Remastered)")]))
    (item,) = owner.ask(library="only").items
    assert (item.track, item.track_id) == (f"{track} (Remastered)", "7")
    assert not [
        item
        for item in owner.ask(library="never").items
        if track in item.track and item.artist == artist
    ]


def test_a_library_track_that_the_map_lacks_is_offered_under_its_artist(model, bare):
    artist = artists(bare.ask())[0]
    owner = World(model, Imported(library=[Holding("7", f"{artist} feat. Guest", "Rarity")]))
    assert songs(owner.ask(library="only")) == [(artist, "Rarity")]
    assert owner.ask() == bare.ask()


def test_tags_alone_find_their_artists_and_hybrid_gives_both_reasons(world):
    reply = world.ask(plays=[], user=None, tags=["choir"])
    assert {(scene_of(i.artist), i.reason) for i in reply.items} == {(CHOIR, "Tagged Choir")}
    top = world.ask(strategy="hybrid").items[0]
    listening = {item.artist: item.reason for item in world.ask(count=100).items}
    assert top.reason.startswith(f"{listening[top.artist]}. Tagged Horns")


def test_what_is_missing_or_misspelt_is_named(world, bare):
    for options, says in [
        ({"library": "only"}, "library import"),
        ({"strategy": "tags"}, "tags import"),
    ]:
        with pytest.raises(BadRequest, match=says):
            bare.ask(**options)
    with pytest.raises(BadRequest, match='Did you mean "Laid-back"'):
        world.ask(tags=["layd back"])
    with pytest.raises(UnknownSong, match='Did you mean "Amber Horns"'):
        world.ask(like=["Ambre Horns"], strategy="similar_artists")
