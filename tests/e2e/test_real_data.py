"""On part of the Last.fm 1K set (Òscar Celma, by permission of Last.fm), where it is at hand."""

import polars as pl

from segue.store.store import Store
from tests.integration.test_models import served_and_offline
from tests.unit.test_neighbours import recall_at_15


async def test_real_listeners_get_new_artists_from_exact_enough_indexes(real_data, beside):
    listens = pl.read_parquet(real_data / "listens.parquet")
    with beside(auto_train="false").running() as segue:
        assert segue.json("import", real_data / "listens.parquet")["accepted"] == len(listens)
        assert segue.json("train")["card"]["mapped_share"] > 0.98
        artists = {item["artist"] for item in segue.json("recommend", "user_000002")["items"]}
        assert len(artists - set(listens.filter(user="user_000002")["artist"])) == 20
        assert segue.json("import", real_data / "sample.tsv")["skipped"] == {}

        async with Store.open(segue.settings) as store:
            version = await store.models.serving()
            weeks, _ = await store.tastes.weeks(version, list(await store.histories.heads()))
            field, music_map = await store.snapshots.read(version), store.files.map(version)
            tracks = store.files.track_graph(version, music_map)
    queries = weeks.centroid[weeks.placed][::50]
    recalls = {
        "tracks": recall_at_15(tracks, music_map.coordinates, queries),
        "transition starts": recall_at_15(field.starts, field.refined.start, queries),
    }
    print(f"recall@15 over {len(queries)} weekly centroids: {recalls}")
    assert min(recalls.values()) >= 0.99


async def test_the_services_score_what_evaluate_reports(real_data, beside):
    listens = pl.read_parquet(real_data / "listens.parquet").drop("artist_mbid", "track_mbid")
    listens = listens.with_columns(pl.col("listened_at").dt.epoch("s"))
    with beside(auto_train="false").running() as segue:
        requests, *lists = await served_and_offline(segue, listens, 1_204_502_400)  # 3 March 2008
    served, offline = (requests.ndcg(each).mean() for each in lists)
    print(f"Discovery NDCG@20: {served:.4f} over Kafka, {offline:.4f} offline")
    assert abs(served / offline - 1) < 0.02
