"""Nearest neighbours in an HNSW graph that measures its own recall when it is built."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import hnswlib
import numpy as np

from segue.arrays import Floats, Ints, ranges, starts_run

RECALL_AT = 15
# Above the promised 0.99, since it is measured on a sample.
_TARGET_RECALL = 0.998
_PROBES = 1000
_TIE = 1.0001
# A search this wide takes milliseconds. Where a few tight clusters are still missed, they stay so.
_MAX_EFFORT = 4096


@dataclass(frozen=True)
class SavedGraph:
    data: bytes
    effort: int  # hnswlib's `ef`, which it does not save


class NeighbourGraph:
    """Rows that share a point share a node: a crowd of equal nodes would cut the graph apart."""

    def __init__(self, points: Floats) -> None:
        self._rows = np.lexsort(points.T)
        firsts = np.flatnonzero(starts_run(*points[self._rows].T))
        self._nodes = points[self._rows[firsts]]
        self._bounds = np.append(firsts, len(points))
        self._graph = hnswlib.Index("l2", points.shape[1])

    @classmethod
    def build(cls, points: Floats) -> Self:
        """One thread and a fixed seed, so that the same points give the same graph."""
        self = cls(points)
        # With fewer links, searches between the scenes of a real map must be many times as wide.
        self._graph.init_index(max(len(self._nodes), 1), M=32, ef_construction=100, random_seed=0)
        self._graph.set_ef(64)
        if len(points):
            rng = np.random.default_rng(0)
            order = rng.permutation(len(self._nodes))
            self._graph.add_items(self._nodes[order], order, num_threads=1)
        if len(self._nodes) > self._graph.ef:
            self._reach_recall(rng)
        return self

    @classmethod
    def load(cls, points: Floats, saved: SavedGraph) -> Self:
        self = cls(points)
        with TemporaryDirectory() as folder:
            Path(folder, "graph").write_bytes(saved.data)
            self._graph.load_index(f"{folder}/graph")
        self._graph.set_ef(saved.effort)
        return self

    def save(self) -> SavedGraph:
        with TemporaryDirectory() as folder:
            self._graph.save_index(f"{folder}/graph")
            return SavedGraph(Path(folder, "graph").read_bytes(), self._graph.ef)

    def nearest(self, point: Floats, count: int) -> Ints:
        """The rows of up to `count` nearest points, nearest first."""
        nodes = self._nearest_nodes(point, min(count, len(self._nodes)))
        firsts = self._bounds[nodes]
        sizes = (self._bounds[nodes + 1] - firsts).clip(max=count)
        return np.asarray(self._rows[ranges(firsts, sizes)[:count]])

    def _nearest_nodes(self, point: Floats, count: int) -> Ints:
        if not count:
            return np.empty(0, int)
        try:
            return np.asarray(self._graph.knn_query(point, count, num_threads=1)[0][0], int)
        except RuntimeError:  # hnswlib cannot always reach as many nodes as it holds
            return np.argsort(self._distances(point), kind="stable")[:count]

    def _distances(self, point: Floats, nodes: Ints | slice = np.s_[:]) -> Floats:
        offsets = self._nodes[nodes] - point
        return np.asarray(np.einsum("nd,nd->n", offsets, offsets))

    def _reach_recall(self, rng: np.random.Generator) -> None:
        """Widens the search until it agrees with an exact one."""
        # Real queries lie between the points (centroids) or beside them (ends of region vectors).
        a, b, c = self._nodes[rng.integers(len(self._nodes), size=(3, _PROBES))]
        along, aside = rng.random((2, _PROBES, 1), np.float32)
        probes = a + along * (b - a) + aside * (c - b) * (np.arange(_PROBES) % 2)[:, None]
        probes = probes.astype(np.float32)
        count = min(RECALL_AT, len(self._nodes))
        # Whatever is as near as the last exact neighbour counts, since many may tie for its place.
        reach = [np.partition(self._distances(p), count - 1)[count - 1] * _TIE for p in probes]
        while self._graph.ef < min(len(self._nodes), _MAX_EFFORT):
            found = (self._distances(p, self._nearest_nodes(p, count)) for p in probes)
            if np.mean(list(map(np.less_equal, found, reach))) >= _TARGET_RECALL:
                return
            self._graph.set_ef(2 * self._graph.ef)
