import asyncio
import copy
import json

import pytest

from segue.contracts.edits import DeleteListen, EraseListener
from tests.services import serving
from tests.unit.reading import T, brainz, lines, spotify, zipped


def counts(report):
    assert report["read"] == report["accepted"] + sum(report["skipped"].values())
    assert report["accepted"] == report["stored"] + report["duplicates"]
    return report["stored"], report["duplicates"], report["skipped"]


def test_a_folder_of_exports_and_playlists(segue, tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/mix.m3u").write_text("#EXTM3U\n#EXTINF:9,Ana - Tide\ntide.mp3\n")
    (tmp_path / "3.jsonl").write_text(lines(brainz(), brainz(T + 900)))
    history = [spotify(), spotify(ms_played=2000, reason_end="fwdbtn")]
    (tmp_path / "mine.zip").write_bytes(zipped({"a.json": history, "ReadMe": "Hello"}))
    report = segue.json("import", tmp_path, "--user", "collector")
    assert counts(report) == (3, 1, {"too_short": 1})
    assert (report["playlists"], report["passed_over"]) == (1, 1)
    assert "mine.zip/ReadMe" in report["notes"][0]
    again = segue.run("import", tmp_path / "3.jsonl", "--user", "collector")
    assert "Nothing new was stored; 2 were duplicates." in again


def test_a_bad_or_useless_archive_stores_nothing_and_says_so(segue, tmp_path):
    path = tmp_path / "export.zip"
    path.write_bytes(zipped({"a": [brainz(track="")], "b": "Hello"}))
    done = segue.attempt("import", path, "--user", "luckless")
    assert done.returncode
    assert "0 accepted, 1 skipped.\nNothing new was stored." in done.stdout
    path.write_bytes(zipped({"a": [brainz()], "b": b"\n" * 100_000_000}))
    assert "200 times its size" in segue.error("import", path, "--user", "luckless")
    assert "no listens" in segue.error("history", "luckless")


def test_a_large_import_that_broke_off_is_completed_by_the_next(segue, tmp_path):
    path, total = tmp_path / "large.json", 250_000
    text = json.dumps([brainz(T - 300 * n, track=f"Tide {n % 500}") for n in range(total)])
    path.write_text(text[: len(text) // 2])
    try:
        assert "100,000 listens were sent" in segue.error("import", path, "--user", "avid")
        segue.settle()
        path.write_text(text)
        assert counts(segue.json("import", path, "--user", "avid")) == (150_000, 100_000, {})
        assert segue.json("history", "avid")["listens"] == total
    finally:
        edit(segue, EraseListener(user="avid"))  # or every later training would read them


def edit(segue, change):
    asyncio.run(segue.produce("edits", [change.model_dump()]))
    segue.settle()


@pytest.fixture
def direct(segue):
    """No proxy comes between the command and the local server."""
    instance = copy.copy(segue)
    instance.env = {k: v for k, v in segue.env.items() if not k.lower().endswith("_proxy")}
    instance.env["SEGUE_LASTFM_API_KEY"] = "k3y"
    return instance


def test_sync_resumes_and_undoes_no_deletion_or_erasure(direct):
    with serving((T - n * 30 * 86_400, f"Track {n}") for n in range(10)) as service:
        command = ("sync", "lastfm", "far", "--user", "near", "--url", service.url)
        service.page_size, service.replies = 6, {2: (403, {"error": 17}, {})}
        assert "6 listens were sent" in direct.error(*command)
        direct.settle()
        assert counts(direct.json(*command)) == (4, 2, {})
        assert service.requests[2][1] == service.requests[1][1]
        assert service.requests[0][1]["api_key"] == "k3y"

        edit(direct, DeleteListen(user="near", listened_at=T, artist="Ana", track="Track 0"))
        assert counts(direct.json(*command)) == (0, 0, {"deleted": 1})
        edit(direct, EraseListener(user="near"))
        assert "was erased" in direct.error(*command)
        command = ("sync", "listenbrainz", "near", "--url", service.url)
        assert counts(direct.json(*command, "--full")) == (10, 0, {})
        assert counts(direct.json(*command)) == (0, 1, {})


def test_sync_has_no_address_of_its_own(segue):
    assert "--url" in segue.error("sync", "lastfm", "ana")
