"""The files that the docs suppose their reader to have, with simulated listeners in them."""

import polars as pl
import zstandard

from segue.history.calendar import WEEK
from segue.simulation.listeners import simulate
from tests.unit.reading import T, brainz, lines, spotify, tarred, zipped

_USERS = {"simulated_000": "ana", "simulated_001": "bo", "simulated_002": "user_000002"}
_ARTISTS = {
    "Amber Fiddlers": "Portishead",
    "Amber Amplifiers": "Metallica",
    "Basalt Fiddlers": "Coldplay",
}
_HITS = {"Portishead": ["Roads", "Glory Box"], "Metallica": ["One"]}


def write_belongings(folder):
    listens = _listens()
    songs = listens.select("artist", "track").unique().sort("artist", "track")
    library = songs.with_row_index("id").with_columns(path=pl.format("{}.flac", "id"))
    tags = songs.select("artist").unique().with_columns(tag=pl.lit("indie, trip hop"))
    listens.write_parquet(folder / "listens.parquet")
    listens.filter(user="bo").write_parquet(folder / "everybody.parquet")
    listens.filter(user="ana").drop("user").write_csv(folder / "scrobbles.csv")
    tags.write_csv(folder / "artist-tags.csv")
    library[1:].write_csv(folder / "music.csv")
    library[:1].write_parquet(folder / "podcasts.parquet")

    dump = [
        brainz(time, artist, track) | {"user_name": user}
        for user, time, artist, track in simulate(listeners=24, weeks=10).listens.iter_rows()
    ]
    files = {
        "listenbrainz_ana_1700000000.zip": zipped(
            {"user.json": {"user_id": 1, "username": "ana"}, "listens/2023/11.jsonl": brainz()}
        ),
        "my_spotify_data.zip": zipped({"Streaming_History_Audio_2023.json": [spotify()]}),
        ".scrobbler.log": f"#AUDIOSCROBBLER/1.1\nAna\t\tTide\t\t200\tL\t{T}\t\n".encode(),
        "listenbrainz-listens-dump-1.tar.zst": zstandard.compress(
            tarred({"listens/2023/1.listens": lines(*dump)})
        ),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)


def _listens():
    """Under the names that the examples use. They end in the week of the examples' listens."""
    listens = simulate(listeners=48, weeks=60).listens.with_columns(
        pl.col("user").replace(_USERS),
        pl.col("artist").replace(_ARTISTS),
        pl.col("listened_at") - (pl.col("listened_at").max() - T) // WEEK * WEEK - WEEK,
    )
    track = pl.col("track")
    for artist, titles in _HITS.items():
        played = listens.filter(artist=artist)["track"].value_counts()
        hits = dict(zip(played.sort("count", "track")["track"].reverse(), titles, strict=False))
        track = pl.when(artist=artist).then(pl.col("track").replace(hits)).otherwise(track)
    return listens.with_columns(track.alias("track"))
