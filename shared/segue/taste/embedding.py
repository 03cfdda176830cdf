"""Learns the map's coordinates from which tracks a listener plays in the same month."""

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, svds

from segue.arrays import Floats, Ints

# Root mean square distance of plays from their centre. Distance thresholds rely on it.
SPREAD = 150.0
# Added to every degree, as a share of the mean degree. Without it, a few listeners who share
# their music with nobody else would each take a dimension for themselves.
SMOOTHING = 0.1


def embed(plays: csr_array, dimensions: int) -> Floats:
    """A unit vector for each column of a (listener-months, tracks) matrix of play counts.

    This is the truncated SVD of the degree-normalised log counts. Its first component only says
    what is popular; subtracting it beforehand also works where the data fall into islands.
    """
    weights = plays.astype(np.float64).log1p()
    months, tracks = weights.sum(axis=1), weights.sum(axis=0)
    month_scale = (months + SMOOTHING * months.mean()) ** -0.5
    track_scale = (tracks + SMOOTHING * tracks.mean()) ** -0.5
    scaled = csr_array(weights * month_scale[:, None] * track_scale)
    left, right = months * month_scale / months.sum(), tracks * track_scale
    centred = LinearOperator(
        scaled.shape,
        matvec=lambda v: scaled @ v.ravel() - left * (right @ v.ravel()),
        rmatvec=lambda u: scaled.T @ u.ravel() - right * (left @ u.ravel()),
        dtype=np.float64,
    )
    _, strengths, axes = svds(centred, k=dimensions, tol=1e-6, rng=np.random.default_rng(0))
    points = axes[::-1].T * strengths[::-1]
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return np.asarray(points / lengths.clip(min=1e-12))


def to_fixed_spread(points: Floats, plays: Ints) -> Floats:
    """Puts the centre of all plays at the origin, and their spread at `SPREAD`."""
    centred = points - np.average(points, axis=0, weights=plays)
    spread = np.sqrt(np.average((centred**2).sum(axis=1), weights=plays))
    return np.asarray(centred * SPREAD / max(spread, 1e-12))


def rotation_onto(points: Floats, earlier: Floats) -> Floats:
    """The rotation that brings tracks closest to where the last map had them."""
    return np.asarray(orthogonal_procrustes(points, earlier)[0])
