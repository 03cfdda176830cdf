"""Fits the ranker: a softmax regression, then LambdaMART on what it leaves."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import lightgbm
import numpy as np
from scipy.optimize import minimize

from segue.arrays import Bools, Floats, Ints
from segue.discovery.ranker import Ranker, is_live
from segue.discovery.signals import Source
from segue.training.examples import TRIED, Example

# With fewer, the fixed blend ranks better than what can be learned.
MIN_EXAMPLES = 500
_RIDGE = 0.003
_TREES = 100
_BOOSTING = {
    "objective": "lambdarank",
    "label_gain": [0, TRIED, 1],
    "lambdarank_truncation_level": 30,
    "learning_rate": 0.06,
    "num_leaves": 16,
    "min_data_in_leaf": 200,
    "feature_fraction": 0.3,
    "lambda_l2": 10,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    # OpenMP's threads spin while they wait, which stalls them beside the other services.
    "num_threads": 1,
    "verbose": -1,
}


def fit_ranker(examples: Sequence[Example], without: Collection[Source] = ()) -> Ranker:
    """`without` leaves out the features of these sources."""
    if len(examples) < MIN_EXAMPLES:
        return Ranker.fixed_blend()
    used = np.array([source not in without for source in examples[0].features.values()])
    features = [name for name, use in zip(examples[0].features, used, strict=True) if use]
    rows = np.vstack([each.rows[:, used] for each in examples])
    gains = np.concatenate([each.gains for each in examples])
    sizes = np.array([len(each.gains) for each in examples])
    weights = np.array([each.weight for each in examples])

    linear = softmax_regression(rows, is_live(rows, features), gains * weights.repeat(sizes), sizes)
    ranker = Ranker(list(Source), features, linear, "")
    # LambdaMART scales each list by its own gains.
    weights *= np.array([each.gains.sum() for each in examples]) ** 0.7
    table = lightgbm.Dataset(
        rows,
        np.digitize(gains, [TRIED, 1]),
        group=sizes,
        weight=(weights / weights.mean()).repeat(sizes),
        init_score=ranker.score(rows),
        feature_name=features,
    )
    return replace(ranker, trees=lightgbm.train(_BOOSTING, table, _TREES).model_to_string())


def softmax_regression(rows: Floats, live: Bools, gains: Floats, sizes: Ints) -> Floats:
    """The ranker's two rows of weights. Each list is `sizes` consecutive rows."""
    scale = rows.std(axis=0) + np.float32(1e-3)
    standard = (rows - rows.mean(axis=0)) / scale
    starts, gains = sizes.cumsum() - sizes, gains / gains.sum()
    totals = np.add.reduceat(gains, starts)

    def loss(flat: Floats) -> tuple[float, Floats]:
        always, if_live = flat.astype(np.float32).reshape(2, -1) @ standard.T
        scores = always + live * if_live
        scores -= np.maximum.reduceat(scores, starts).repeat(sizes)
        odds = np.exp(scores)
        sums = np.add.reduceat(odds, starts)
        errors = (odds * (totals / sums).repeat(sizes) - gains).astype(np.float32)
        slope = (np.array([errors, errors * live]) @ standard).ravel()
        entropy = totals @ np.log(sums) - gains @ scores
        return float(entropy + _RIDGE * flat @ flat / 2), slope + _RIDGE * flat

    start = np.zeros(2 * rows.shape[1])
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x
    return np.asarray(best.reshape(2, -1) / scale, np.float32)
