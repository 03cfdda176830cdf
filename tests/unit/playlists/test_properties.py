"""What holds for every playlist, whatever its method."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from segue.catalogue.imported import Holding, Imported
from segue.contracts.edits import Block, Dislike
from segue.contracts.playlists import Entry, MakePlaylist, SavePlaylist
from segue.errors import BadRequest, OffTheMap, UnknownSong, UnknownUser
from segue.playlists.variety import SPACING
from tests.builders import scrobble
from tests.unit.playlists.world import World, playlist, seed, words

METHODS = ["cases", "similar", "path", "journey", "radio", "smart"]
USER = "simulated_000"


def request_for(world, method, first=0, last=1, users=(USER,), **options):
    name = world.stage.repertoire.name
    fields = {"method": method, "group": list(users), **options}
    if method in ("cases", "similar", "path"):
        fields["seed"] = name(first)
    if method == "path":
        fields["to"] = name(last)
    if method == "smart":
        fields["rules"] = [{"field": "play_count", "op": "<", "value": 3}]
    return fields


def names(reply):
    return [f"{item.artist} - {item.track}" for item in reply.items]


def is_spaced(values):
    return all(
        value is None or value not in values[place + 1 : place + SPACING]
        for place, value in enumerate(values)
    )


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=30, deadline=None, derandomize=True)
@given(data=st.data())
def test_a_list_is_whole_varied_and_repeatable(world, method, data):
    ends = st.lists(st.integers(0, len(world.stage) - 1), min_size=2, max_size=2, unique=True)
    least = int(method in ("journey", "radio", "smart"))
    users = st.lists(st.integers(0, 239).map("simulated_{:03}".format), min_size=least, max_size=3)
    fields = request_for(
        world,
        method,
        *data.draw(ends),
        data.draw(users),
        count=data.draw(st.integers(SPACING + 1, 45)),
        library=data.draw(st.sampled_from(["any", "only"])),
        popularity_penalty=data.draw(st.floats(0, 1)),
    )
    reply = world.ask(**fields)
    songs = names(reply)

    assert len(songs) == fields["count"] or (method == "radio" and "programme" in reply.note)
    assert len(set(songs)) == len(songs)
    assert "seed" not in fields or fields["seed"] in songs
    assert method != "path" or (songs[0], songs[-1]) == (fields["seed"], fields["to"])
    assert is_spaced([item.artist for item in reply.items])
    assert is_spaced([item.album for item in reply.items])
    assert all(np.isfinite(item.score) and item.reason for item in reply.items)
    if fields["library"] == "only":
        unplayable = {song for song, item in zip(songs, reply.items, strict=True) if not item.path}
        assert unplayable <= {fields.get("seed"), fields.get("to")}
    assert world.ask(**fields | {"group": fields["group"][::-1]}) == reply


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [2, 500])
def test_the_shortest_and_longest_lists_can_be_made(world, method, count):
    reply = world.ask(**request_for(world, method, count=count))
    assert len(set(names(reply))) == count or (method == "radio" and reply.note)


@pytest.mark.parametrize("method", METHODS)
def test_what_any_member_dislikes_or_blocks_is_left_out(world, method):
    users = [USER, "simulated_006"]
    fields = request_for(world, method, users=users)
    named = {fields.get("seed"), fields.get("to")}
    before = [i for i in world.ask(**fields).items if f"{i.artist} - {i.track}" not in named]
    song, other, artist = before[:3]
    edits = [
        Dislike(user=users[0], artist=song.artist, track=f"{song.track} (Live)"),
        Block(user=users[1], artist=artist.artist),
    ]
    after = world.ask(edits, **fields, exclude=[f"{other.artist} - {other.track}"])
    chosen = set(names(after)) - named
    assert len(chosen) >= 5
    assert not chosen & {f"{each.artist} - {each.track}" for each in (song, other)}
    assert not any(each.startswith(artist.artist) for each in chosen)


@pytest.mark.parametrize("method", ["cases", "similar", "path", "radio", "smart"])
@pytest.mark.parametrize("songs", ["qa", "qaz", "qazwsx"])
def test_a_short_list_says_why(method, songs):
    plays = [scrobble(artist="Band q", track="Song q")]
    world = World.of_playlists([playlist("All", songs)], plays)
    reply = world.ask(**request_for(world, method, users=["ana"]))
    assert sorted(words(reply)) == sorted(songs)
    assert reply.note


def test_too_few_artists_are_kept_as_far_apart_as_they_can_be():
    entries = [Entry(artist=a, track=f"{a}{n}") for n in (3, 1, 4, 2) for a in "BCA"]
    reply = World.of_playlists([SavePlaylist(title="Trio", entries=entries)]).ask(
        seed="A - A1", count=9
    )
    artists = [item.artist for item in reply.items]
    assert artists == artists[:3] * 3
    assert "Too few artists" in reply.note


def test_versions_are_one_song_and_guests_make_no_new_artist():
    also = [
        Entry(artist="Band q", track="Song q (Live)"),
        Entry(artist="Band q feat. Z", track="!"),
    ]
    saved = playlist("All", "qazwsxedc")
    saved.entries[1:1] = also
    reply = World.of_playlists([saved]).ask(seed=seed("q"), count=20)
    assert len(reply.items) == 10
    assert "!" not in words(World.of_playlists([saved]).ask(seed=seed("q"), count=SPACING))


def test_a_seed_that_the_filter_bars_is_played_with_a_note():
    library = [Holding(word, f"Band {word}", f"Song {word}", path=f"{word}.mp3") for word in "azk"]
    world = World.of_playlists([playlist("All", "qazwsx")], imported=Imported(library=library))
    reply = world.ask(seed=seed("q"), library="only", count=4)
    assert sorted(words(reply)) == sorted("qazk")
    assert "fails the filters" in reply.note


def test_faults_in_a_request_are_named(world):
    with pytest.raises(UnknownSong, match='Did you mean "Band 17 - Song 17"'):
        world.ask(seed="Band 17 - Snog 17")
    with pytest.raises(UnknownUser):
        world.ask(group=[USER, "nobody"])
    with pytest.raises(BadRequest, match="two different songs"):
        world.ask(seed=seed(17), to=seed(17).upper())
    with pytest.raises(OffTheMap, match="needs a map"):
        World.of_playlists([playlist("All", "qazw")], [scrobble()]).ask(user="ana")


@pytest.mark.parametrize(
    ("fields", "method"),
    [
        ({"seed": "A - B"}, "cases"),
        ({"seed": "A - B", "user": "ana"}, "cases"),
        ({"group": ["ana", "bo"]}, "cases"),
        ({"seed": "A - B", "to": "C - D"}, "path"),
        ({"user": "ana"}, "journey"),
        ({"rules": [{"field": "tag", "value": "jazz"}]}, "smart"),
    ],
)
def test_the_method_follows_from_the_request(fields, method):
    request = MakePlaylist(**fields)
    assert MakePlaylist.model_validate_json(request.model_dump_json()).chosen_method == method


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "name a `user`, or a `seed`"),
        ({"to": "A - B"}, "needs a `seed`"),
        ({"seed": "A - B", "novelty": 0.9}, "belongs to the method radio"),
        ({"seed": "A - B", "to": "C - D", "count": 1}, "at least 2"),
        ({"rules": [{"field": "play_count", "op": ">", "value": 3}]}, "name a `user`"),
        ({"user": "ana", "rules": [{"field": "play_count", "op": ">", "value": "x"}]}, "integer"),
    ],
)
def test_an_option_that_would_not_be_obeyed_is_refused(fields, message):
    with pytest.raises(ValueError, match=message):
        MakePlaylist(**fields)


@pytest.mark.parametrize("method", ["cases", "radio", "smart"])
def test_a_listener_with_no_known_music_is_served_and_holds_up_nobody(world, method):
    edits = [Block(user="new", artist="Unheard Of")]
    for users in (["new"], ["new", USER]):
        fields = request_for(world, method, users=users, count=12) | {"seed": None}
        reply = world.ask(edits, **fields)
        assert len(reply.items) == 12 or (reply.items and "programme" in reply.note)


@pytest.mark.parametrize("method", METHODS)
def test_a_filter_that_leaves_nothing_gives_only_the_named_songs(world, method):
    fields = request_for(world, method, tags=["Horns", "Choir"])
    reply = world.ask(**fields)
    assert names(reply) == [fields[name] for name in ("seed", "to") if name in fields]
    assert reply.note
