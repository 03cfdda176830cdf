"""Runs the playlist measures."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from segue.contracts.playlists import SavePlaylist
from segue.errors import TooLittleData
from segue.evaluation.playlists.baselines import MARKOV, Baselines
from segue.evaluation.playlists.generated import Generated, generated
from segue.evaluation.playlists.next_track import NextTrack, next_track, questions, tune
from segue.evaluation.playlists.splits import Trial, split_listeners, split_playlists
from segue.training.corpus import Corpus

QUESTIONS = 30_000
# Of that number, for tuning the baselines and for generating lists.
_TUNING_SHARE = 6
_SEED_SHARE = 30


class PlaylistReport(BaseModel):
    """In both tables Segue comes first."""

    sequences: str
    songs: int
    training_sequences: int
    held_out_sources: int  # playlists or listeners
    questions: int
    seeds: int
    next_track: list[NextTrack]
    generated: list[Generated]


def evaluate_playlists(playlists: Sequence[SavePlaylist], size: int = QUESTIONS) -> PlaylistReport:
    """Raises TooLittleData."""
    return measure("playlists", split_playlists(playlists), size)


def evaluate_runs(corpus: Corpus, size: int = QUESTIONS) -> PlaylistReport:
    """Raises TooLittleData."""
    return measure("listening runs", split_listeners(corpus), size)


def measure(name: str, trial: Trial, size: int) -> PlaylistReport:
    """`size` is the most next tracks to ask for."""
    artists, baselines = trial.stage.artists, Baselines(trial)
    practice = questions(trial.validation, artists, size // _TUNING_SHARE + 1)
    rows = questions(trial.test, artists, size)
    if not (len(practice) and len(rows)):
        raise TooLittleData("No held-out sequence goes on to another artist.")
    tunings, seeds = tune(trial, baselines, practice), max(len(rows) // _SEED_SHARE, 1)
    return PlaylistReport(
        sequences=name,
        songs=len(trial.stage),
        training_sequences=int(trial.training.numbers[-1]) + 1,
        held_out_sources=len(np.unique(trial.test.source[rows])),
        questions=len(rows),
        seeds=seeds,
        next_track=next_track(trial, baselines, tunings, rows),
        generated=generated(trial, baselines, tunings[MARKOV], seeds),
    )
