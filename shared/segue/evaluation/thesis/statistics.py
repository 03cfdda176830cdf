"""Tables 3.1 to 3.3 and Figure 3.1: how many transitions there are, and where they lie."""

import numpy as np
from scipy.spatial import KDTree

from segue.arrays import Floats
from segue.evaluation.intervals import estimate
from segue.evaluation.thesis.report import Count, Distance, Histogram, Statistics
from segue.taste.map import MusicMap
from segue.taste.refinement import longest, refine
from segue.taste.transitions import Transitions

_SAMPLE = 2000
_BIN_WIDTH = 10


def measure_statistics(listeners: int, found: Transitions, music_map: MusicMap) -> Statistics:
    long, refined = longest(found), refine(found)
    songs, starts, ends = music_map.coordinates, refined.start, refined.end
    counts = [
        ("Listeners", listeners, 13_367),
        ("Without a transition", listeners - len(found), 5332),
        ("With a transition", len(found), 8035),
        ("Into refinement", len(long), 650),
        ("Out of refinement", len(refined), 575),
    ]
    distances = [
        ("3.2", "Song to next song", _to_next(songs), 9.39),
        ("3.2", "Song to next start", _to_next(songs, starts), 58.00),
        ("3.2", "Start to next song", _to_next(starts, songs), 25.45),
        ("3.2", "End to next song", _to_next(ends, songs), 32.00),
        ("3.2", "Length of a refined transition", refined.length, 75.92),
        ("3.3", "Start to next start", _to_next(starts), 28.22),
        ("3.3", "End to next end", _to_next(ends), 29.52),
    ]
    histogram = np.bincount((found.length // _BIN_WIDTH).astype(int))
    return Statistics(
        counts=[Count(name=name, value=value, published=its) for name, value, its in counts],
        distances=[
            Distance(table=table, name=name, value=estimate(v) if len(v) else None, published=its)
            for table, name, v, its in distances
        ],
        lengths=Histogram(
            edges=[_BIN_WIDTH * each for each in range(len(histogram) + 1)],
            counts=histogram.tolist(),
            least_long=min(long.length, default=None),
        ),
    )


def _to_next(points: Floats, targets: Floats | None = None) -> Floats:
    """From a sample of `points` to the nearest of `targets`, or else to the nearest other point."""
    tree, rank = (KDTree(points), 2) if targets is None else (KDTree(targets), 1)
    distances, _ = tree.query(np.random.default_rng(0).permutation(points)[:_SAMPLE], k=[rank])
    return np.asarray(distances[np.isfinite(distances)])
