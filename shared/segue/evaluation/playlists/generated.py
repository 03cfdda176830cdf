"""Whether generated lists have an order: how many of their steps held-out sequences also take."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from pydantic import BaseModel

from segue.arrays import Floats, Ints
from segue.contracts.music import Song
from segue.contracts.playlists import MakePlaylist
from segue.evaluation.intervals import Estimate, estimate
from segue.evaluation.playlists.baselines import Baselines, Tuning
from segue.evaluation.playlists.next_track import SEGUE
from segue.evaluation.playlists.splits import Trial
from segue.playlists.audience import Audience
from segue.playlists.draft import Draft
from segue.playlists.score import CONTEXT
from segue.playlists.sequences import Sequences
from segue.playlists.sequencing import grow

SHUFFLED = "the same songs shuffled"
WALK = "Markov walk"
TUNED_WALK = "Markov walk, sharpened"
_SHUFFLES = 20
# A walk takes a step in proportion to its count to this power. The last all but always takes
# the likeliest.
_SHARPNESSES = (1, 2, 4, 16)
_TUNING_SEEDS = 200
_HALVINGS = 12

_Lists = Sequence[Sequence[int]]


class Generated(BaseModel):
    method: str
    held_out_pairs: Estimate  # the share of adjacent pairs
    popularity: float
    artist_repeats: float  # a list
    likeness_to_seed: float  # the mean cosine on the fine map


def generated(trial: Trial, baselines: Baselines, back_off: Tuning, count: int) -> list[Generated]:
    """From `count` seeds, drawn from the test part. Segue comes first."""
    rng = np.random.default_rng(0)
    walks = _Walks(trial, baselines, back_off)
    seeds = rng.choice(trial.validation.song, min(count, _TUNING_SEEDS)).tolist()
    lists = [_sequence(trial, seed) for seed in seeds]
    steps = _steps(trial.validation)
    sharpest = max(
        _SHARPNESSES, key=lambda power: _shares(walks.like(lists, seeds, power), steps).mean()
    )

    seeds, steps = rng.choice(trial.test.song, count).tolist(), _steps(trial.test)
    lists = [_sequence(trial, seed) for seed in seeds]
    made = {
        SEGUE: lists,
        SHUFFLED: lists,
        WALK: walks.like(lists, seeds, 1),
        TUNED_WALK: walks.like(lists, seeds, sharpest),
    }
    shares = {name: _shares(each, steps) for name, each in made.items()}
    shuffles = ([rng.permutation(each).tolist() for each in lists] for _ in range(_SHUFFLES))
    shares[SHUFFLED] = np.mean([_shares(each, steps) for each in shuffles], axis=0)
    artists, points = trial.stage.artists, trial.stage.points
    return [
        Generated(
            method=name,
            held_out_pairs=estimate(shares[name]),
            popularity=_popularity(trial, each),
            artist_repeats=np.mean([len(one) - len(set(artists[one])) for one in each]),
            likeness_to_seed=np.mean(
                [(points[one] @ points[seed]).mean() for one, seed in zip(each, seeds, strict=True)]
            ),
        )
        for name, each in made.items()
    ]


def _sequence(trial: Trial, seed: int) -> list[int]:
    """As a request with nothing but a seed is answered."""
    names = trial.stage.base.songs
    request = MakePlaylist(seed=Song(artist=names.artist_of(seed), track=names.titles[seed]))
    draft = Draft(Audience.of(trial.stage, [], request, 0), request.popularity_penalty)
    draft.add(seed, 0, "The seed")
    grow(draft, request.count)
    return draft.songs


class _Walks:
    def __init__(self, trial: Trial, baselines: Baselines, back_off: Tuning) -> None:
        self._trial, self._baselines, self._back_off = trial, baselines, back_off
        self._fame = np.log(trial.stage.base.popularity)

    def like(self, lists: _Lists, seeds: list[int], power: float) -> list[list[int]]:
        """As long as the lists, and leaning to popular songs until they are as popular too."""
        wanted, low, high = _popularity(self._trial, lists), -2.0 * power, 6.0 * power
        tried = []
        for _ in range(_HALVINGS):
            lean, rng = (low + high) / 2, np.random.default_rng(0)
            walks = [
                self._walk(seed, len(each), power, lean, rng)
                for seed, each in zip(seeds, lists, strict=True)
            ]
            excess = _popularity(self._trial, walks) - wanted
            low, high = (lean, high) if excess < 0 else (low, lean)
            tried.append((abs(excess), walks))
        return min(tried)[1]

    def _walk(
        self, seed: int, length: int, power: float, lean: float, rng: np.random.Generator
    ) -> list[int]:
        artists, walk = self._trial.stage.artists, [seed]

        def fresh(songs: Ints) -> Ints:
            lately = (artists[songs, None] == artists[walk[-CONTEXT:]]).any(axis=1)
            return np.flatnonzero(~lately & (songs[:, None] != walk).all(axis=1))

        while len(walk) < length:
            songs, counts = self._baselines.steps(walk[-1], self._back_off.steps or "all")
            if len(places := fresh(songs)):
                logs = power * np.log(counts[places]) + lean * self._fame[songs[places]]
                walk.append(int(songs[places[(logs + rng.gumbel(size=len(logs))).argmax()]]))
            else:
                scores = self._baselines.after(walk[-1])(self._back_off)
                scores[self._trial.stage.repertoire.tracks_by(np.unique(artists[walk]))] = -np.inf
                walk.append(int(scores.argmax()))
        return walk


def _steps(sequences: Sequences) -> set[tuple[int, int]]:
    rows = sequences.stretches(2)
    return set(zip(sequences.song[rows].tolist(), sequences.song[rows + 1].tolist(), strict=True))


def _shares(lists: _Lists, steps: set[tuple[int, int]]) -> Floats:
    taken = [sum(pair in steps for pair in pairwise(each)) for each in lists]
    return np.asarray(taken / np.array([max(len(each) - 1, 1) for each in lists]))


def _popularity(trial: Trial, lists: _Lists) -> float:
    """The mean number of training sources that have a song."""
    return float(trial.stage.base.popularity[np.concatenate(lists)].mean()) - 1
