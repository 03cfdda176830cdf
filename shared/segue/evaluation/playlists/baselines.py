"""What the playlist measures compare Segue with. Each baseline is a family to be tuned."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Floats, Ints, distinct
from segue.evaluation.playlists.splits import Trial

POPULARITY = "popularity"
NEAREST = "nearest on the map"
MARKOV = "Markov chain"
MARKOV_FINE = "Markov chain on the fine map"


class Tuning(NamedTuple):
    """A song scores steps + back_off * exp(sharpness * (cosine - 1)) * popularity ** fame."""

    steps: str | None  # which count of steps from the last song, if any
    back_off: float
    sharpness: float
    fame: float
    fine: bool = False


def families() -> dict[str, list[Tuning]]:
    def chains(fine: bool, sharpnesses: list[float]) -> Iterator[Tuning]:
        grid = product(["all", "sources"], [1, 4, 16, 64, 256], sharpnesses, [0.5, 1, 2, 3])
        return (Tuning(*each, fine) for each in grid)

    return {
        POPULARITY: [Tuning(None, 1, 0, 1)],
        NEAREST: [
            Tuning(None, 1, *each) for each in product([0.5, 1, 2, 3, 5, 10, 20], [0, 0.5, 1])
        ],
        MARKOV: [Tuning("all", 0.5, 0, 1), *chains(False, [2, 5, 12, 25])],
        MARKOV_FINE: list(chains(True, [1, 2, 4, 8])),
    }


class Baselines:
    """They count every step of the training sequences, even those that only one listener took."""

    def __init__(self, trial: Trial) -> None:
        self._trial, size = trial, len(trial.stage)
        rows, song = trial.training.stretches(2), trial.training.song.astype(np.int64)
        pairs, which = np.unique(song[rows] * size + song[rows + 1], return_inverse=True)
        source = np.unique(trial.training.source[rows], return_inverse=True)[1]
        counts = {"all": which, "sources": distinct(which << 32 | source) >> 32}
        self._steps = {
            name: csr_array((np.bincount(each), np.divmod(pairs, size)), (size, size))
            for name, each in counts.items()
        }
        popularity = trial.stage.base.popularity
        # Without ties, a rank is the number of higher scores.
        jitter = 1e-3 * np.random.default_rng(0).random(size, np.float32)
        self._fame = np.log(popularity / popularity.max()) - jitter

    def steps(self, song: int, counted: str) -> tuple[Ints, Ints]:
        """The songs that have followed this one, and how often."""
        matrix = self._steps[counted]
        rows = slice(*matrix.indptr[song : song + 2])
        return matrix.indices[rows], matrix.data[rows]

    def after(self, song: int) -> Callable[[Tuning], Floats]:
        """Gives every song's score to follow this one, as a logarithm."""
        cosines: dict[bool, Floats] = {}

        def scores(tuning: Tuning) -> Floats:
            if tuning.fine not in cosines:
                points = self._trial.stage.points if tuning.fine else self._trial.map
                cosines[tuning.fine] = points @ points[song] - 1
            logs: Floats = tuning.sharpness * cosines[tuning.fine] + tuning.fame * self._fame
            if tuning.steps:
                songs, counts = self.steps(song, tuning.steps)
                logs[songs] = np.logaddexp(logs[songs], np.log(counts / tuning.back_off))
            return logs

        return scores
