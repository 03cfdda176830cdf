"""What is written is read again. The input is JSON Lines of scrobbles."""

import csv
import gzip
import io
import json

import polars as pl
from pydantic import ValidationError
from pydantic_core import from_json

from segue.contracts.playlists import PlaylistItem
from segue.contracts.scrobbles import Scrobble, parse_scrobbles, to_records
from segue.formats.listenbrainz import to_listen, to_scrobble
from segue.formats.listens import Options, read_listens
from segue.formats.playlists.files import WRITERS, read_playlists, write_playlist
from segue.formats.playlists.lines import one_line
from tests.builders import scrobble
from tests.fuzz.files import check_parts, on_disk
from tests.fuzz.messages import FULL, meant
from tests.fuzz.target import target
from tests.unit.reading import T, lines, tarred, zipped

SAMPLE = lines(FULL, scrobble(T - 300, "Ebb", "bo", album="Sea"))
_TEXTS = ("user", "artist", "track", "album")


def _scrobbles(data):
    return [each for line in data.splitlines() for each in parse_scrobbles(line, T)[0]]


@target(SAMPLE)
def written_scrobbles(data):
    sent = _scrobbles(data)
    assert [each for it in to_records(sent) for each in parse_scrobbles(it, T)[0]] == sent
    for each in sent:
        listen = to_listen(each)
        back = to_scrobble(json.loads(json.dumps(listen)), each.user)
        assert to_listen(back) == listen
        assert all(getattr(back, name) == getattr(each, name) for name in _TEXTS)


@target(SAMPLE, examples=100)
def written_tables(data):
    """In any format, a row has the verdict that the contract gives it."""
    rows, good = [], []
    for time, line in enumerate(data.splitlines(), T):
        try:
            cells = from_json(line)
            rows.append({name: str(cells[name]) for name in _TEXTS} | {"listened_at": time})
            good.append(Scrobble(**rows[-1]))
        except (ValidationError, ValueError, LookupError, TypeError):
            continue
    if not good:
        return
    writer = csv.DictWriter(text := io.StringIO(), rows[0], quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows(rows)
    pl.DataFrame(rows).write_parquet(parquet := io.BytesIO())
    packed = gzip.compress(tarred({"a.zip": zipped({"b": parquet.getvalue()})}))
    for content in (text.getvalue().encode(), lines(*rows).encode(), packed):
        with on_disk(content) as path:
            parts = list(read_listens(path, Options()))
            assert check_parts(parts) == meant(good)
            assert sum(len(part.rejected) for part in parts) == len(rows) - len(good)


@target(SAMPLE, examples=150)
def written_playlists(data):
    """But for characters that a line cannot hold."""
    songs = [
        (each.artist, each.track)
        for each in _scrobbles(data)
        if all(one_line(name).strip() == name for name in (each.artist, each.track))
    ]
    items = [PlaylistItem(artist=it[0], track=it[1], score=0, reason="") for it in songs]
    for suffix in WRITERS:
        read = None
        with on_disk(b"", f"Mix{suffix}") as path:
            write_playlist(path, "Mix", items)
            lists = read_playlists(path).playlists
            read = [(each.artist, each.track) for it in lists for each in it.entries]
        assert read == songs
