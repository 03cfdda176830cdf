import numpy as np
import pytest

from segue.taste.neighbours import NeighbourGraph


def recall_at_15(graph, points, queries):
    """A point as near as the exact fifteenth counts, since several may share that place."""
    hits = []
    for query in queries:
        distances = np.linalg.norm(points - query, axis=1)
        found = graph.nearest(query, 15)
        assert len(set(found)) == 15
        hits.append(distances[found] <= np.partition(distances, 14)[14] + 1e-4)
    return np.mean(hits)


def test_recall_holds_on_clustered_points_and_after_loading():
    rng = np.random.default_rng(0)
    centres = rng.normal(0, 50, (60, 10))
    points = np.float32(centres[rng.integers(60, size=20_000)] + rng.normal(0, 4, (20_000, 10)))
    points[:500] = points[500]
    queries = np.float32(rng.normal(0, 40, (300, 10)))

    graph = NeighbourGraph.load(points, NeighbourGraph.build(points).save())

    assert recall_at_15(graph, points, queries) >= 0.99


@pytest.mark.parametrize("size", [0, 1, 7])
def test_a_small_graph_gives_all_it_has_in_order(size):
    points = np.arange(size * 2, dtype=np.float32).reshape(size, 2)
    graph = NeighbourGraph.load(points, NeighbourGraph.build(points).save())
    assert graph.nearest(np.zeros(2), 15).tolist() == list(range(size))
