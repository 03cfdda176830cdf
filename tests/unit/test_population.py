import polars as pl

from segue.history.plays import PAUSE_SECONDS
from segue.simulation import population as simulator
from segue.simulation.population import Size, population, write_population

SMALL = Size(listeners=100, tracks=2000, listens=100_000, weeks=60)


def test_a_population_has_the_size_asked_for_and_listens_in_runs():
    listens = pl.concat(population(*SMALL))
    assert (listens["user"].n_unique(), len(listens)) == (SMALL.listeners, SMALL.listens)
    audiences = listens.group_by("track").agg(pl.col("user").n_unique())["user"]
    assert (audiences >= 2).sum() > 0.9 * SMALL.tracks
    assert audiences.max() > 3 * audiences.median()
    gaps = listens.select(pl.col("listened_at").diff().over("user")).to_series()
    assert gaps.min() > 0
    assert 0.8 < (gaps < PAUSE_SECONDS).mean() < 0.99


def test_a_file_holds_the_chunks_of_whole_listeners_that_its_seed_gives(tmp_path, monkeypatch):
    monkeypatch.setattr(simulator, "_CHUNK_LISTENS", 30_000)
    chunks = list(population(*SMALL, seed=1))
    assert len(chunks) > 1
    assert sum(chunk["user"].n_unique() for chunk in chunks) == SMALL.listeners
    write_population(tmp_path / "listens.parquet", *SMALL, seed=1)
    assert pl.read_parquet(tmp_path / "listens.parquet").equals(pl.concat(chunks))
    assert not pl.concat(population(*SMALL, seed=2)).equals(pl.concat(chunks))
