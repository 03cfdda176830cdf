"""Playlists through real servers: by Kafka, the client and the command."""

import polars as pl
import pytest

from segue.client import Client
from segue.contracts import edits
from segue.contracts.playlists import DeletePlaylist, Entry, SavePlaylist
from segue.errors import BadRequest, NoModel, OffTheMap, UnknownSong, UnknownUser
from segue.formats.playlists.files import read_playlists
from tests.unit.playlists.world import playlist, rotations, seed, words

USERS = ["simulated_011", "simulated_012"]


def songs(items):
    return [(item.artist, item.track) for item in items]


async def test_every_method_answers_and_the_same_way_twice(segue):
    async with Client(segue.settings) as client:
        requests = {
            "cases": {"seed": "Amber Choir"},
            "similar": {"seed": "Amber Choir", "method": "similar"},
            "path": {"seed": "Amber Choir", "to": "Amber Horns", "group": USERS},
            "journey": {"user": USERS[0]},
            "radio": {"user": USERS[0], "method": "radio"},
            "smart": {"user": USERS[0], "rules": [{"field": "play_count", "op": ">", "value": 0}]},
        }
        for method, fields in requests.items():
            reply = await client.playlist(count=8, mark_shown=False, **fields)
            assert (reply.method, len(set(songs(reply.items)))) == (method, 8)
            again = await segue.ask({"type": "playlist", "count": 8, **fields})
            assert again == reply.model_dump(mode="json")

        with pytest.raises(UnknownSong, match='Did you mean "Amber Choir"'):
            await client.playlist(seed="Amber Chior")
        with pytest.raises(UnknownUser):
            await client.playlist(seed="Amber Choir", group=[USERS[0], "nobody"])
        with pytest.raises(BadRequest, match="needs a `seed`"):
            await client.playlist(user=USERS[0], method="path")


async def test_a_programme_plays_after_a_rollout_and_rests_until_it_is_deleted(segue):
    async with Client(segue.settings) as client:
        made = await client.playlist(seed="Amber Choir", count=6)
        entries = [Entry(artist=artist, track=track) for artist, track in songs(made.items)]
        await client.edit(edits.Love(user="dj", **entries[0].model_dump(exclude={"album"})))
        await client.edit(SavePlaylist(user="dj", title="Mine", entries=entries), wait=True)
        assert [each.in_case_base for each in (await client.programmes("dj")).items] == [False]
        await client.use_model(made.model)
        assert [each.in_case_base for each in (await client.programmes("dj")).items] == [True]

        async def radio(user="dj", **options):
            return await client.playlist(user=user, method="radio", count=6, **options)

        first = await radio()
        assert (first.programme.title, songs(first.items)) == ("Mine", songs(made.items))
        assert not set(songs((await radio()).items)) & set(songs(first.items))
        assert (await radio(repeat_days=0)).programme.title == "Mine"
        assert (await radio(USERS[0], mark_shown=False)).programme.title != "Mine"
        await client.edit(DeletePlaylist(user="dj", title="Mine"), wait=True)
        assert (await radio(repeat_days=0)).programme.title != "Mine"

        await client.edit(edits.Block(user="dj", artist=entries[0].artist), wait=True)
        reply = await client.playlist(seed=entries[1].artist, user="dj", count=30)
        assert entries[0].artist not in {item.artist for item in reply.items}


async def test_playlists_alone_serve_without_being_asked_to_train(beside, tmp_path):
    table, library, m3u = (tmp_path / name for name in ("radio.csv", "library.csv", "out.m3u8"))
    rows = [(it.title, each.artist, each.track) for it in rotations(60) for each in it.entries]
    pl.DataFrame(rows, ["playlist", "artist", "track"], orient="row").write_csv(table)
    library.write_text(
        "id,artist,title,path\n"
        + "".join(f"{n},Band {n},Song {n},/music/{n}.ogg\n" for n in range(0, 120, 2))
    )
    with beside().running() as instance:
        async with Client(instance.settings) as client:
            with pytest.raises(NoModel):
                await client.playlist(seed=seed(4))
            await client.edit(playlist("Secret", "qazwsx", user="ana", shared=True))
            assert instance.json("import", table)["playlists"] == 60
            assert instance.settle()["model"] is None
            assert words(await client.playlist(seed=seed("q"), count=6)) == "qazwsx"

            await client.edit(edits.Love(user="bo", artist="Band q", track="Song q"), wait=True)
            with pytest.raises(OffTheMap):
                await client.playlist(user="bo")
            radio = {"user": "bo", "method": "radio", "count": 6, "novelty": 0, "repeat_days": 0}
            assert (await client.playlist(**radio)).programme.title == "Secret"
            await client.edit(edits.EraseListener(user="ana"), wait=True)
            assert (await client.playlist(**radio)).programme.title != "Secret"
            assert (await client.programmes("ana")).total == 0
            assert "Playlists serve" in instance.run("train")
            with pytest.raises(UnknownSong):
                await client.playlist(seed=seed("q"))

        instance.run("library", "import", library)
        options = "--library", "only", "--output", m3u, "--user", "bo", "--save", "Even"
        items = instance.json("playlist", "--seed", seed(4), "-n", "10", *options)["items"]
        paths = [line for line in m3u.read_text().splitlines() if not line.startswith("#")]
        assert paths == [f"/music/{item['track_id']}.ogg" for item in items]
        assert len(read_playlists(m3u).playlists[0].entries) == 10

        instance.run("programme", "save", "Copy", m3u, "--user", "bo", "--shared")
        instance.run("programme", "delete", "Even", "--user", "bo")
        (left,) = instance.json("programme", "list", "--user", "bo")["items"]
        assert (left["title"], left["songs"], left["shared"]) == ("Copy", 10, True)
        assert "no programme" in instance.error("programme", "delete", "Copy")


def test_the_command_reads_rules_and_refuses_what_it_cannot(segue):
    rules = "--rule", "play_count>=1", "--rule", "last_played within_days 400"
    assert "match the rules" in segue.run("playlist", "--user", USERS[0], *rules)
    assert "is no rule" in segue.error("playlist", "--rule", "loud")
    assert ".xspf" in segue.error("playlist", "--seed", "Amber Choir", "--output", "list.txt")
