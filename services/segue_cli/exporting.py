"""`segue export map`."""

from pathlib import Path

import polars as pl

from segue.errors import NoModel
from segue.settings import Settings
from segue.store.store import Store


async def write_map(settings: Settings, path: Path) -> int:
    """Returns the number of tracks."""
    async with Store.open(settings) as store:
        version = await store.models.serving()
        if not version.is_model:
            raise NoModel
        music_map = store.files.map(version)
    table = pl.DataFrame(
        {
            "artist": pl.Series(music_map.artist_names)[music_map.track_artists],
            "track": music_map.titles,
            "coordinates": pl.Series(music_map.coordinates).arr.to_list(),
        }
    )
    with path.open("wb") as file:
        table.sort("artist", "track").write_parquet(file)
    return len(table)
