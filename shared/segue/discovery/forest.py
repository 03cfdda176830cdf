"""Scores LightGBM's trees all at once, as QuickScorer does (Lucchese and others, SIGIR 2015).

LightGBM walks each tree for each row, which took a fifth of a recommendation's time.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from segue.arrays import Floats, Ints

MAX_LEAVES = 16  # one for each bit of a mask


@dataclass(frozen=True, eq=False)
class Forest:
    # Each is (splits, trees). A row above a threshold cannot end in the leaves of its mask.
    features: Ints
    thresholds: Floats
    masks: Ints
    leaves: Floats  # (trees, MAX_LEAVES), from left to right

    @classmethod
    def of(cls, text: str) -> Self:
        """From LightGBM's text format. Raises ValueError for trees that are too large."""
        # Most services load models and never rank, and this import is slow.
        from lightgbm import Booster

        trees = Booster(model_str=text).dump_model()["tree_info"]
        if any(tree["num_leaves"] > MAX_LEAVES for tree in trees):
            raise ValueError(f"a tree has more than {MAX_LEAVES} leaves")
        splits = np.zeros((MAX_LEAVES - 1, len(trees), 3))
        leaves = np.zeros((len(trees), MAX_LEAVES))
        for number, tree in enumerate(trees):
            _lay_out(tree["tree_structure"], 0, splits[:, number], leaves[number])
        features, thresholds, masks = splits.transpose(2, 0, 1)
        # Rounded down, a threshold splits 32-bit numbers just as before.
        near = thresholds.astype(np.float32)
        below = np.where(near > thresholds, np.nextafter(near, np.float32(-np.inf)), near)
        return cls(features.astype(int), below, masks.astype(np.uint16), leaves)

    def score(self, rows: Floats) -> Floats:
        """From (rows, features) of finite 32-bit numbers."""
        columns = np.ascontiguousarray(rows.T)
        ruled_out = np.zeros((len(self.leaves), len(rows)), np.uint16)
        for feature, threshold, mask in zip(
            self.features, self.thresholds, self.masks, strict=True
        ):
            ruled_out |= (columns.take(feature, axis=0) > threshold[:, None]) * mask[:, None]
        # A row ends in the first leaf that is left.
        leaf = np.bitwise_count(ruled_out & ~(ruled_out + 1))
        starts = MAX_LEAVES * np.arange(len(self.leaves))
        return np.asarray(self.leaves.take(leaf + starts[:, None]).sum(axis=0))


def _lay_out(node: dict[str, Any], first: int, splits: Floats, leaves: Floats) -> int:
    """Fills in a subtree whose leaves begin at `first`, and returns where they end."""
    if "leaf_value" in node:
        leaves[first] = node["leaf_value"]
        return first + 1
    middle = _lay_out(node["left_child"], first, splits, leaves)
    splits[middle - 1] = node["split_feature"], node["threshold"], (1 << middle) - (1 << first)
    return _lay_out(node["right_child"], middle, splits, leaves)
