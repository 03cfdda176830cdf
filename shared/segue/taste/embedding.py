"""Learns the map's coordinates from which tracks a listener plays in the same month."""

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.sparse import csr_array
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from segue.arrays import Floats, Ints
from segue.matrices import scaled, top_axes
from segue.taste.map import SPREAD

# Added to every degree, as a share of the mean degree. Without it, a few listeners who share
# their music with nobody else would each take a dimension for themselves.
SMOOTHING = 0.1


def embed(plays: csr_array, dimensions: int) -> Floats:
    """A unit vector for each column of a (listener-months, tracks) matrix of play counts.

    This is the truncated SVD of the degree-normalised log counts. Its first component only says
    what is popular; subtracting it beforehand also works where the data fall into islands.
    """
    weights = csr_array(
        (np.log1p(plays.data, dtype=np.float32), plays.indices, plays.indptr), plays.shape
    )
    months, tracks = weights.sum(axis=1), weights.sum(axis=0)
    month_scale = (months + SMOOTHING * months.mean()) ** -0.5
    track_scale = (tracks + SMOOTHING * tracks.mean()) ** -0.5
    weights = scaled(weights, month_scale, track_scale)
    left, right, turned = months * month_scale / months.sum(), tracks * track_scale, weights.T
    centred = LinearOperator(
        weights.shape,
        matvec=lambda v: weights @ v.ravel() - left * (right @ v.ravel()),
        rmatvec=lambda u: turned @ u.ravel() - right * (left @ u.ravel()),
        matmat=lambda vs: weights @ vs - np.outer(left, right @ vs),
        rmatmat=lambda us: turned @ us - np.outer(right, left @ us),
        dtype=np.float32,
    )
    try:
        # Cosines between tracks come out right to about five places.
        squares, axes = eigsh(
            centred.T @ centred, dimensions, tol=1e-3, rng=np.random.default_rng(0)
        )
        strengths, axes = np.sqrt(squares[::-1].clip(min=0)), axes[:, ::-1]
    except ArpackError:  # the plays span fewer dimensions, as where all play the same
        strengths, axes = top_axes(centred, dimensions)
    # An axis may come out either way round, which would turn anything drawn at random on the map.
    points = axes * np.copysign(strengths, axes.max(axis=0) + axes.min(axis=0))
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    # A track that no dimension speaks of stays near the origin, rather than where rounding points.
    return np.asarray(points / lengths.clip(min=1e-3 * lengths.mean() + 1e-12))


def to_fixed_spread(points: Floats, plays: Ints) -> Floats:
    """Puts the centre of all plays at the origin, and their spread at `SPREAD`."""
    centred = points - np.average(points, axis=0, weights=plays)
    spread = np.sqrt(np.average((centred**2).sum(axis=1), weights=plays))
    return np.asarray(centred * SPREAD / max(spread, 1e-12))


def rotation_onto(points: Floats, earlier: Floats) -> Floats:
    """The rotation that brings tracks closest to where the last map had them."""
    return np.asarray(orthogonal_procrustes(points, earlier)[0])
