"""A history as a stream graph of artists (the thesis's Figure 2.1)."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from segue.arrays import Floats, Ints
from segue.contracts.portrait import Band, Stream
from segue.report.diary import Diary

BANDS = 48
_MOMENTS = 200


def stream_of(diary: Diary, names: list[str]) -> Stream:
    if not (weeks := len(diary.weeks)):
        return Stream(moments=[], bands=[])
    rows = _chosen(diary)
    moments = np.linspace(0, weeks - 1, min(weeks, _MOMENTS)).round().astype(int)
    plays = diary.plays[rows]
    heights = smoothed(plays.astype(float), weeks / 55)[:, moments]
    # A binge would otherwise leave no room for the rest of the history.
    heights = (heights / np.sqrt(heights.sum(axis=0).clip(min=1))).round(3)
    middles = (2 * plays.cumsum(axis=1) >= plays.sum(axis=1, keepdims=True)).argmax(axis=1)
    bands = [
        Band(artist=names[row], plays=int(own.sum()), middle=int(middle), heights=height.tolist())
        for row, own, middle, height in zip(rows, plays, middles, heights, strict=True)
    ]
    return Stream(moments=moments.tolist(), bands=bands)


def smoothed(values: Floats, weeks: float) -> Floats:
    """Along the last axis, with a Gaussian of this width. The sum stays the same."""
    return np.asarray(gaussian_filter1d(values, max(weeks, 0.01), mode="reflect"))


def _chosen(diary: Diary) -> Ints:
    """By plays and by share of each week alike, so that quiet years have their artists too."""
    shares = diary.plays @ (1 / np.sqrt(diary.totals.clip(min=1)))
    return np.sort(np.argsort(-shares, kind="stable")[:BANDS])
