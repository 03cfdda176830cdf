"""Feedback, tags and the library, through real servers."""

import asyncio
import random

import pytest

from segue.client import Client
from segue.contracts import edits
from segue.errors import UnknownUser
from segue.history.feedback import Feedback
from segue.history.listens import listener_id
from segue.simulation.listeners import scene_of
from segue.store.packing import pack_feedback
from segue.store.store import Store


def artists(reply):
    return [item.artist for item in reply.items]


async def test_racing_copies_store_what_one_reader_would(beside):
    rng, kinds = random.Random(0), (edits.Love, edits.Dislike, edits.Block, edits.Unblock)
    sent = [
        (rng.choice(kinds)(user="ana", artist=rng.choice("abcdefgh")), rng.randrange(1, 30))
        for _ in range(60)
    ]
    shown = edits.Shown(user="ana", items=[{"artist": "a", "track": "b"}])
    sent += [(edits.EraseListener(user="ana"), 10), (shown, 20)]
    deliveries = rng.sample(sent * 2, 2 * len(sent))
    async with Store.open(beside().settings) as store:
        for first in range(0, len(deliveries), 8):
            some = deliveries[first : first + 8]
            await asyncio.gather(*(store.feedback.merge(Feedback.of([each])[0]) for each in some))
        stored = await store.feedback.read(listener_id("ana"), shown=True)
    expected = Feedback.of([each for each in sent if each[1] > 10])[0].latest()
    assert pack_feedback(stored) == pack_feedback(expected) != {}


async def test_a_listener_without_listens_is_served_by_their_edits_until_erased(segue):
    async with Client(segue.settings) as client:
        for artist in ("Amber Choir", "Basalt Choir", "Cobalt Choir"):
            await client.edit(edits.Love(user="fan", artist=artist), wait=True)
        first = await client.recommend("fan", count=3, strategy="similar_artists")
        assert set(map(scene_of, artists(first))) == {scene_of("Amber Choir")}

        items = [item.model_dump() for item in first.items]
        await segue.produce("edits", [{"type": "shown", "user": "fan", "items": items}])
        await client.edit(edits.Block(user="fan", artist="Low", until=4 * 10**9), wait=True)
        second = await client.recommend("fan", strategy="similar_artists", not_shown_days=1)
        assert not set(artists(first)) & set(artists(second))
        listed = await client.preferences("fan", count=2)
        assert (listed.total, listed.shown) == (4, 3)
        assert [(each.kind, each.artist, each.recognised) for each in listed.items] == [
            ("block", "Low", False),
            ("rating", "Cobalt Choir", True),
        ]

        await client.edit(edits.EraseListener(user="fan"), wait=True)
        listed = await client.preferences("fan")
        assert (listed.total, listed.shown) == (0, 0)
        with pytest.raises(UnknownUser):
            await client.recommend("fan")
        assert (await client.recommend("fan", fallback="chart")).strategy == "chart"


def test_a_command_returns_once_its_edit_counts(segue):
    user = "simulated_031"
    first, second = segue.json("recommend", user, "-n", "2", "--mark-shown")["items"]
    segue.run("block", user, first["artist"], "--until", "2099-01-01")
    segue.run("rate", user, f"{second['artist']} - {second['track']}", "--stars", "2")
    assert not {first["artist"], second["artist"]} & {
        item["artist"] for item in segue.json("recommend", user)["items"]
    }
    table = segue.run("preferences", user)
    assert all(said in table for said in ("until 2099-01-01", "2 stars", "2 songs shown"))

    segue.run("unblock", user, "--artist", first["artist"])
    segue.run("unrate", user, "--artist", second["artist"], "--track", second["track"])
    assert segue.json("recommend", user, "-n", "2")["items"] == [first, second]
    assert "spelt right" in segue.attempt("leave-out", user, "Nobody At All").stderr
    assert "stars" in segue.error("rate", user, "Low", "--stars", "6")
    assert "past" in segue.error("block", user, "Low", "--until", "2020-01-01")


def test_tags_and_a_library_count_at_once_and_are_replaced_whole(segue, tmp_path):
    tags, library = tmp_path / "tags.csv", tmp_path / "library.csv"
    tags.write_text("artist,tag\nAmber Horns,brass-band\nGarage Band,Brass Band\n")
    ask = "recommend", "--like", "Amber Horns", "--strategy", "hybrid", "--library", "only"

    def ids():
        return [item["track_id"] for item in segue.json(*ask, "--tag", "brassband")["items"]]

    try:
        assert segue.json("tags", "import", tags)["accepted"] == 2
        for name in ("first", "second"):
            library.write_text(f"id,artist,title,path\n{name},Garage Band,{name},/m/{name}.ogg\n")
            segue.run("library", "import", library)
            assert ids() == [name]
        library.write_text("id,artist,title\n,Garage Band,third\n")
        assert "nothing was replaced" in segue.error("library", "import", library)
        assert ids() == ["second"]
    finally:
        segue.run("tags", "clear")
        segue.run("library", "clear")
    assert "segue library import" in segue.error(*ask)
