"""Fits the ranker by the softmax loss: a linear score first, then trees on what it leaves."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import lightgbm
import numpy as np
from scipy.optimize import minimize

from segue.arrays import Bools, Floats, Ints
from segue.discovery.forest import MAX_LEAVES
from segue.discovery.ranker import Ranker, is_live
from segue.discovery.signals import Source
from segue.training.examples import Example

_RIDGE = 0.003
_TREES = 100
# Discoveries are noisy, so the trees are small and their splits partly random.
_BOOSTING = {
    "learning_rate": 0.1,
    "num_leaves": MAX_LEAVES,
    "min_data_in_leaf": 200,
    "feature_fraction": 0.3,
    "extra_trees": True,
    "lambda_l2": 30,
    "max_bin": 63,
    "bin_construct_sample_cnt": 30_000,
    "deterministic": True,
    "force_col_wise": True,
    # OpenMP's threads spin while they wait, which stalls them beside the other services.
    "num_threads": 1,
    "verbose": -1,
}


@dataclass(frozen=True, eq=False)
class Lists:
    """Each list is `sizes` consecutive rows."""

    gains: Floats
    sizes: Ints

    def loss(self, scores: Floats) -> tuple[float, Floats]:
        """The cross-entropy, and the gain that the scores expect of each row."""
        starts = self.sizes.cumsum() - self.sizes
        scores = scores - np.maximum.reduceat(scores, starts).repeat(self.sizes)
        odds = np.exp(scores)
        sums, totals = np.add.reduceat(odds, starts), np.add.reduceat(self.gains, starts)
        entropy = float(totals @ np.log(sums) - self.gains @ scores)
        return entropy, odds * (totals / sums).repeat(self.sizes)


def fit_ranker(examples: Sequence[Example], without: Collection[Source] = ()) -> Ranker:
    """`without` leaves out the features of these sources."""
    if not examples:
        return Ranker.fixed_blend()
    used = np.array([sources.isdisjoint(without) for sources in examples[0].features.values()])
    features = [name for name, use in zip(examples[0].features, used, strict=True) if use]
    rows = np.concatenate([each.rows if used.all() else each.rows[:, used] for each in examples])
    mean_weight = np.mean([each.weight for each in examples])
    lists = Lists(
        np.concatenate([each.gains * each.weight / mean_weight for each in examples]),
        np.array([len(each.gains) for each in examples]),
    )
    weights = softmax_regression(rows, is_live(rows, features), lists)
    linear = Ranker(list(Source), features, weights, trees="")
    start = linear.score(rows)

    def slope_and_curvature(corrections: Floats, _: object) -> tuple[Floats, Floats]:
        _, expected = lists.loss(start + corrections)
        return expected - lists.gains, expected

    table = lightgbm.Dataset(rows, feature_name=features)
    trees = lightgbm.train(_BOOSTING | {"objective": slope_and_curvature}, table, _TREES)
    return replace(linear, trees=trees.model_to_string())


def softmax_regression(rows: Floats, live: Bools, lists: Lists) -> Floats:
    """The ranker's two rows of weights."""
    mean, scale = rows.mean(axis=0), rows.std(axis=0) + np.float32(1e-3)
    # Apart, each kind of row takes one product with a vector, which runs at the memory's speed.
    idle_rows, live_rows, total = rows[~live], rows[live], lists.gains.sum()
    for part in (idle_rows, live_rows):
        part -= mean
        part /= scale

    def loss(flat: Floats) -> tuple[float, Floats]:
        always, if_live = flat.astype(np.float32).reshape(2, -1)
        scores = np.empty(len(rows), np.float32)
        scores[~live], scores[live] = idle_rows @ always, live_rows @ (always + if_live)
        entropy, expected = lists.loss(scores)
        errors = ((expected - lists.gains) / total).astype(np.float32)
        live_slope = errors[live] @ live_rows
        slope = np.append(errors[~live] @ idle_rows + live_slope, live_slope)
        return float(entropy / total + _RIDGE * flat @ flat / 2), slope + _RIDGE * flat

    start = np.zeros(2 * rows.shape[1])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x
    return np.asarray(best.reshape(2, -1) / scale, np.float32)
