"""Saving, importing and deleting playlists, through real servers."""

import asyncio
import random

from segue.contracts.edits import EraseListener
from segue.contracts.playlists import DeletePlaylist, SavePlaylist
from segue.history.playlists import PlaylistEdits, edition_of, owner_of
from segue.store.store import Store


def saved(user, title, track):
    return SavePlaylist(user=user, title=title, entries=[{"artist": "Low", "track": track}])


async def test_racing_copies_keep_the_latest_edit_of_each_playlist(beside):
    kept = [saved("ana", "A", "new"), saved("ana", "C", "again"), saved(None, "A", "theirs")]
    gone = [saved("ana", "A", "old"), saved("ana", "B", "deleted"), saved("ana", "D", "erased")]
    sent = [
        *zip(kept, (7, 8, 1), strict=True),
        *zip(gone, (6, 6, 5), strict=True),
        (DeletePlaylist(user="ana", title="B"), 6),
        (DeletePlaylist(user="ana", title="C"), 7),
        (EraseListener(user="ana"), 5),
    ]
    for seed in range(5):
        deliveries = random.Random(seed).sample(sent * 2, 2 * len(sent))
        async with Store.open(beside().settings) as store:
            merges = (store.playlists.merge(PlaylistEdits.of([each])) for each in deliveries)
            await asyncio.gather(*merges)
            playlists, _ = await store.playlists.all()
            assert sorted(playlists, key=edition_of) == sorted(kept, key=edition_of)
            assert {each.title for each in await store.playlists.labels(owner_of("ana"))} == {*"AC"}
            assert set(await store.playlists.withdrawn()) <= set(map(edition_of, gone))


async def test_a_file_replaces_only_the_playlist_that_came_from_it(segue, tmp_path):
    first, second = (tmp_path / folder / "Mix.m3u" for folder in "ab")
    for path, songs in ((first, 1), (second, 2)):
        path.parent.mkdir()
        path.write_text("".join(f"Low - Song {n}.mp3\n" for n in range(songs)))

    async def sizes():
        async with Store.open(segue.settings) as store:
            return {it.title: it.songs for it in await store.playlists.labels(owner_of("mixer"))}

    report = segue.json("import", first, second, "--user", "mixer")
    assert (report["accepted"], report["playlists"]) == (3, 2)
    assert await sizes() == {"Mix": 1, "Mix (2)": 2}
    second.write_text("".join(f"Low - Song {n}.mp3\n" for n in range(3)))
    segue.run("import", second, "--user", "mixer")
    assert await sizes() == {"Mix": 1, "Mix (2)": 3}

    first.write_text(f"#EXTINF:1,Low - {'long ' * 150}\nsong.mp3\n" * 2000)
    assert "Split it" in segue.error("import", first, "--user", "mixer")
    assert await sizes() == {"Mix": 1, "Mix (2)": 3}
