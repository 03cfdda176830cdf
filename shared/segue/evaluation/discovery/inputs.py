"""What the baselines are computed from. Tuning asks for the same parts often, so they are kept."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Literal

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_array, csr_matrix, vstack
from threadpoolctl import threadpool_limits

from segue.arrays import Floats, Ints, starts_run
from segue.discovery.ledger import decay, saturate
from segue.discovery.truth import FirstPlays
from segue.evaluation.discovery.task import Measure, Task, rows_before
from segue.history.calendar import WEEK
from segue.history.plays import starts_listening

Weighting = Literal["log", "root of log"]
_WEIGHTINGS: dict[Weighting, Callable[[Floats], Floats]] = {
    "log": np.log1p,
    "root of log": saturate,
}


class Inputs:
    """Half-lives and windows are in weeks."""

    def __init__(self, task: Task) -> None:
        self.task, self.ledger = task, task.ledger
        self.counts = cache(self._counts)
        self.spectrum = lru_cache(4)(self._spectrum)
        self.als = lru_cache(64)(self._als)  # each measure tries much the same settings
        self.follows = cache(self._follows)
        self.first_plays = cache(self._first_plays)

    def matrix(self, half_life: float, weighting: Weighting) -> csr_array:
        """Listeners by artists, before the cut."""
        return self.ledger.matrix(_WEIGHTINGS[weighting](self.ledger.recent(half_life)))

    def profiles(self, measure: Measure, half_life: float, weighting: Weighting) -> csr_array:
        """Requests by artists, with every listen up to the request."""
        counts = self.counts(measure, half_life).copy()
        counts.data = _WEIGHTINGS[weighting](counts.data)
        return counts

    def histories(self, measure: Measure) -> list[slice]:
        plays = self.task.plays
        return rows_before(plays.listener, plays.time, self.task.requests[measure])

    def _counts(self, measure: Measure, half_life: float, window: float = np.inf) -> csr_array:
        plays, parts = self.task.plays, []
        for rows in self.histories(measure):
            age = (plays.time[rows.stop - 1] - plays.time[rows]) / WEEK
            weights = decay(age, half_life) * (age < window)
            counts = np.bincount(plays.artist[rows], weights, len(self.task.artists))
            parts.append(csr_array(counts[None].astype(np.float32)))
        return csr_array(vstack(parts))

    def _spectrum(self, half_life: float, weighting: Weighting) -> tuple[Floats, Floats]:
        """The whole SVD, which gives exact EASE for any ridge."""
        plays = self.matrix(half_life, weighting).toarray()
        _, strengths, axes = np.linalg.svd(plays, full_matrices=False)
        return strengths, axes.T

    def _als(
        self, window: float, factors: int, regularization: float, alpha: float
    ) -> AlternatingLeastSquares:
        ledger = self.ledger
        counts = np.bincount(ledger.pair[ledger.age < window], minlength=len(ledger.count))
        plays = csr_matrix(ledger.matrix(np.log1p(counts)))
        plays.eliminate_zeros()
        with threadpool_limits(1, "blas"):  # as `implicit` asks
            model = AlternatingLeastSquares(factors, regularization, alpha, random_state=0)
            model.fit(plays, show_progress=False)
        return model

    def _follows(self, reach: int) -> csr_array:
        """By how many listeners the column's artist was played soon after the row's, in one run."""
        plays, size = self.ledger.plays, len(self.task.artists)
        new_run = starts_listening(plays.listener, plays.time)
        rows = np.flatnonzero(new_run | starts_run(plays.artist))
        run, artist, pair = np.cumsum(new_run)[rows], plays.artist[rows], self.ledger.pair[rows]
        links = [
            (pair[:-lag] * size + artist[lag:])[run[:-lag] == run[lag:]]
            for lag in range(1, reach + 1)
        ]
        pairs, columns = np.divmod(np.unique(np.concatenate(links)), size)
        ones = np.ones(len(pairs), np.float32)
        return csr_array((ones, (self.ledger.artist[pairs], columns)), (size, size))

    def _first_plays(self) -> tuple[Ints, Ints]:
        """The times and artists of everybody's first plays, in order, past the cut too."""
        ledger, later = self.ledger, FirstPlays.after(self.task.plays, self.task.cut)
        times = np.append(ledger.plays.time[ledger.first], later.time)
        order = np.argsort(times, kind="stable")
        return times[order], np.append(ledger.artist, later.artist)[order]
