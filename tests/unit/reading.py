"""Reads files as `segue import` does, and builds exports from scratch."""

import io
import json
import tarfile
import zipfile
from collections import Counter
from typing import NamedTuple

from segue.contracts.scrobbles import Scrobble
from segue.formats.listens import Options, read_listens
from segue.history.intake import Intake

T = 1_700_000_000  # 2023-11-14T22:13:20Z
TIDE = ("ana", T, "Ana", "Tide")


class Result(NamedTuple):
    scrobbles: list
    skipped: Counter
    parts: list

    @property
    def listens(self):
        return [(s.user, s.listened_at, s.artist, s.track) for s in self.scrobbles]

    @property
    def passed_over(self):
        return sorted(part.source.name for part in self.parts if part.passed_over)


def read_path(path, user="ana", **options):
    parts = list(read_listens(path, Options(user, **options)))
    records = [value for part in parts for _, value in part.records]
    assert not any(Intake().read_grouped(value, 2000 * T) for value in records)
    sent = [
        Scrobble(**group | {"listened_at": time})
        for value in records
        for group in json.loads(value)
        for time in group["listened_at"]
    ]
    assert len(sent) == sum(part.accepted.total() for part in parts)
    return Result(sent, Counter(each.reason for part in parts for each in part.rejected), parts)


def encoded(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def lines(*values):
    return "".join(json.dumps(each) + "\n" for each in values)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), encoded(content), method)
    return data.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(encoded(content))
            archive.addfile(entry, io.BytesIO(encoded(content)))
    return data.getvalue()


def brainz(time=T, artist="Ana", track="Tide", **extras):
    names = {"artist_name": artist, "track_name": track, "additional_info": extras}
    return {"listened_at": time, "track_metadata": names}


def lastfm(time=T, track="Tide"):
    return {
        "artist": {"mbid": "", "#text": "Ana"},
        "album": {"mbid": "", "#text": ""},
        "name": track,
        "mbid": "",
    } | ({"date": {"uts": str(time)}} if time else {"@attr": {"nowplaying": "true"}})


def spotify(**changes):
    return {
        "ts": "2023-11-14T22:17:03Z",
        "ms_played": 223_000,
        "ip_addr": "192.0.2.7",
        "master_metadata_track_name": "Tide",
        "master_metadata_album_artist_name": "Ana",
        "master_metadata_album_album_name": "Sea",
        "reason_end": "trackdone",
    } | changes
