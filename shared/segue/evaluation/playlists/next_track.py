"""How high each method ranks the track that really came next."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import BaseModel

from segue.arrays import Floats, Ints, rank_in_run
from segue.evaluation.intervals import Estimate, estimate, mean_by
from segue.evaluation.playlists.baselines import Baselines, Tuning, families
from segue.evaluation.playlists.splits import Trial
from segue.playlists.patterns import BETA
from segue.playlists.score import CONTEXT, Setting
from segue.playlists.sequences import Sequences

SEGUE = "Segue"
HITS_AT = 10
# A rank beyond this counts as none, since Segue ranks only its candidates.
DEPTH = 100


class NextTrack(BaseModel):
    method: str
    hit_rate: Estimate
    mrr: Estimate
    tuning: dict[str, str | float | bool | None] = {}


def tune(trial: Trial, baselines: Baselines, rows: Ints) -> dict[str, Tuning]:
    """The member of each family with the best hit rate on these rows of the validation part."""
    grids = families()
    every = [tuning for grid in grids.values() for tuning in grid]
    ranks = _baseline_ranks(trial, baselines, trial.validation, rows, every)
    sources = trial.validation.source[rows]
    hits = {
        tuning: mean_by(sources, each <= HITS_AT).mean()
        for tuning, each in zip(every, ranks, strict=True)
    }
    return {name: max(grid, key=hits.__getitem__) for name, grid in grids.items()}


def next_track(
    trial: Trial, baselines: Baselines, tunings: dict[str, Tuning], rows: Ints
) -> list[NextTrack]:
    """On these rows of the test part. Segue comes first."""
    others = _baseline_ranks(trial, baselines, trial.test, rows, list(tunings.values()))
    ranks = {SEGUE: _segue_ranks(trial, rows)} | dict(zip(tunings, others, strict=True))
    sources = trial.test.source[rows]
    return [
        NextTrack(
            method=name,
            hit_rate=estimate(mean_by(sources, each <= HITS_AT)),
            mrr=estimate(mean_by(sources, (each <= DEPTH) / each)),
            tuning=tunings[name]._asdict() if name in tunings else {},
        )
        for name, each in ranks.items()
    ]


def questions(sequences: Sequences, artists: Ints, limit: int) -> Ints:
    """Rows whose artist is not among the songs before: as many of each source as `limit` allows."""
    place, artist = rank_in_run(sequences.sequence), artists[sequences.song]
    new = place > 0
    for lag in range(1, CONTEXT + 1):
        new[lag:] &= (artist[lag:] != artist[:-lag]) | (place[lag:] < lag)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(new))
    rows = rows[np.argsort(sequences.source[rows], kind="stable")]
    return np.sort(rows[np.argsort(rank_in_run(sequences.source[rows]), kind="stable")[:limit]])


def _contexts(sequences: Sequences, rows: Ints) -> Iterator[tuple[Ints, int]]:
    """The songs before each row, and its own."""
    known = np.minimum(rank_in_run(sequences.sequence)[rows], CONTEXT)
    for row, size in zip(rows.tolist(), known.tolist(), strict=True):
        yield sequences.song[row - size : row], int(sequences.song[row])


def _segue_ranks(trial: Trial, rows: Ints) -> Floats:
    artists, ranks = trial.stage.artists, []
    for before, truth in _contexts(trial.test, rows):
        setting = Setting.beside(trial.stage.base, before.tolist(), True, BETA)
        songs = setting.candidates()
        songs = songs[~np.isin(artists[songs], artists[before])]
        scores = setting.scores(songs)
        ranks.append(np.sum(scores >= scores[songs == truth]) if truth in songs else np.inf)
    return np.array(ranks, float)


def _baseline_ranks(
    trial: Trial, baselines: Baselines, sequences: Sequences, rows: Ints, tunings: Sequence[Tuning]
) -> Floats:
    """(tunings, rows)"""
    stage, ranks = trial.stage, np.empty((len(tunings), len(rows)))
    for column, (before, truth) in enumerate(_contexts(sequences, rows)):
        barred = stage.repertoire.tracks_by(np.unique(stage.artists[before]))
        scores_by = baselines.after(int(before[-1]))
        for row, tuning in enumerate(tunings):
            scores = scores_by(tuning)
            scores[barred] = -np.inf
            ranks[row, column] = np.count_nonzero(scores >= scores[truth])
    return ranks
