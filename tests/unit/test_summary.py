"""A long history gives the same answer from its summary as when it is read whole."""

import numpy as np
import pytest

from segue.catalogue.meanings import Meanings
from segue.contracts.edits import Dislike, LeaveOut, Love
from segue.contracts.requests import Recommend
from segue.evaluation.discovery.product import snapshot_of
from segue.history.calendar import WEEK
from segue.history.feedback import Feedback
from segue.history.summary import LATEST_LISTENS, NeedsWholeHistory, Summary
from segue.ranking.listener import Listener
from segue.ranking.pipeline import answer, needs_whole_history
from segue.store import packing
from tests.builders import MONDAY, arrivals, long_history, scrobble


@pytest.fixture(scope="module")
def ask(corpus, model):
    snapshot = snapshot_of(model, corpus)

    def ask(scrobbles, edits, summed_up, **options):
        got, (feedback, said) = arrivals(scrobbles), Feedback.of([(it, 1) for it in edits])
        listens, meanings = got.listens.distinct(), Meanings.resolve(got.spellings | said)
        summary = Summary.nothing()
        if summed_up:
            summary = packing.unpack_summary(packing.pack_summary(Summary.of(listens, meanings)))
            ((listener, blocks),) = packing.pack_listens(listens).items()
            later = {week: block for week, block in blocks.items() if week >= summary.until}
            listens = packing.unpack_listens({listener: later})
            assert LATEST_LISTENS <= len(listens) < len(scrobbles) / 2
        listener = Listener.of(listens, feedback, meanings, 0, summary)
        return answer(snapshot, Recommend(user="ana", **options), listener, 0)

    return ask


@pytest.mark.parametrize("strategy", ["discover", "transition", "similar_artists", "chart"])
def test_the_answer_is_the_same(ask, simulation, strategy):
    scrobbles = long_history(simulation)
    first, last = scrobbles[0]["artist"], scrobbles[-1]["artist"]
    edits = [LeaveOut(user="ana", artist=first), Dislike(user="ana", artist=last)]
    edits.append(Love(user="ana", artist="Kelp Choir"))
    assert not needs_whole_history(Recommend(user="ana", strategy=strategy))

    whole, short = (ask(scrobbles, edits, it, strategy=strategy) for it in (False, True))

    assert short.heading == whole.heading
    assert [(it.artist, it.track, it.reason) for it in short.items] == [
        (it.artist, it.track, it.reason) for it in whole.items
    ]
    assert [it.score for it in short.items] == pytest.approx([it.score for it in whole.items], 1e-3)


def test_a_repeat_across_the_end_of_the_summary_counts_once():
    times = [MONDAY - 30, MONDAY + 10, *(MONDAY + 100 * np.arange(1, LATEST_LISTENS)).tolist()]
    got = arrivals([scrobble(time) for time in [MONDAY - WEEK, *times]])
    meanings = Meanings.resolve(got.spellings)
    summary = Summary.of(got.listens, meanings)
    listener = Listener.of(got.listens[1:], Feedback.empty(), meanings, 0, summary)
    assert (summary.tallies.plays.sum(), len(listener.plays)) == (2, LATEST_LISTENS - 1)
    assert listener.encounters.listens.sum() == len(got.listens)


def test_latest_listens_that_are_off_the_map_are_not_enough(ask, simulation):
    scrobbles = long_history(simulation)
    scrobbles[-2500:] = [it | {"artist": "Nobody else"} for it in scrobbles[-2500:]]
    with pytest.raises(NeedsWholeHistory):
        ask(scrobbles, [], summed_up=True)
    assert ask(scrobbles, [], summed_up=False).items
