from dataclasses import asdict, replace

import numpy as np
import pytest
from rich.console import Console

from segue.errors import TooLittleData
from segue.evaluation.playlists.next_track import questions
from segue.evaluation.playlists.report import evaluate_playlists, evaluate_runs
from segue.evaluation.playlists.splits import split_listeners
from segue.playlists.sequences import Sequences
from segue_cli.playlist_tables import playlist_measures
from tests.unit.playlists.world import playlist, rotations


def means(rows, measure):
    return {row.method: getattr(row, measure).mean for row in rows}


def test_a_planted_order_is_found_and_printed():
    report = evaluate_playlists(rotations(), size=600)
    hits, pairs = means(report.next_track, "hit_rate"), means(report.generated, "held_out_pairs")
    assert min(hits["Segue"], hits["Markov chain"]) > 0.95
    assert hits["popularity"] < 0.2
    assert pairs["Segue"] > 0.9 > 0.3 > pairs["the same songs shuffled"]
    console = Console(width=120, record=True)
    console.print(*playlist_measures(report))
    assert f"{hits['Segue']:.4f}" in console.export_text()


def test_no_method_beats_chance_on_random_lists():
    rng = np.random.default_rng(0)
    lists = [playlist(str(n), rng.choice(200, 12, replace=False)) for n in range(300)]
    assert max(means(evaluate_playlists(lists, size=600).next_track, "hit_rate").values()) < 0.1


@pytest.fixture(scope="module")
def sittings(corpus):
    """The simulated plays, each listener's in one sitting."""
    return replace(corpus, time=corpus.time // 4000 + 10**9)


def test_held_out_listeners_leave_no_trace_in_what_is_learned(sittings):
    trial = split_listeners(sittings)
    held_out = np.isin(sittings.listener, [*trial.test.source, *trial.validation.source])
    assert not set(trial.test.source) & set(trial.validation.source)
    fewer = ~held_out | (np.arange(len(held_out)) % 50 < 25)
    other = split_listeners(sittings[fewer])
    np.testing.assert_equal(asdict(other.stage.base), asdict(trial.stage.base))


def test_on_runs_knowing_the_scene_beats_popularity(sittings):
    hits = means(evaluate_runs(sittings, size=900).next_track, "hit_rate")
    assert hits["Segue"] > 2 * hits["popularity"]


def test_a_question_is_a_song_by_an_artist_who_was_not_just_played():
    sequence, song = np.array([0, 0, 0, 0, 1, 1, 1]), np.array([0, 1, 0, 2, 2, 0, 0])
    rows = questions(Sequences(sequence, sequence, song, 0 * song), np.arange(3), 10)
    assert rows.tolist() == [1, 3, 5]


def test_a_few_playlists_are_too_little():
    with pytest.raises(TooLittleData):
        evaluate_playlists([playlist(str(n), "qazwsx") for n in range(2)])
