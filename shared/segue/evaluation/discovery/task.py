"""The requests that every method is asked at a cut, and the right answers."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from segue.arrays import Bools, Floats, Ints, find, runs
from segue.discovery.ledger import TAKEN_UP, Ledger
from segue.discovery.truth import LIST_LENGTH, FirstPlays, ndcg
from segue.errors import SegueError, TooLittleData
from segue.evaluation.intervals import mean_by
from segue.history.calendar import WEEK
from segue.taste.profile import MappedPlays, present_taste
from segue.training.corpus import Corpus
from segue.training.maps import learn_map

MIN_PLAYS = 100
NEXT_WEEKS = 4
ESTABLISHED = 10  # listeners
# Of more listeners, a sample is asked. Every method still learns from all.
MAX_ASKED, MAX_NEXT = 1000, 10_000
# The baselines are exact, and so hold artists by artists, and listeners by artists, in memory.
MAX_ARTISTS, MAX_CELLS = 20_000, 200_000_000
_REFERENCE_DIMENSIONS = 10

Measure = Literal["discovery", "next", "far", "established"]


@dataclass(frozen=True, eq=False)
class Requests:
    """Each is asked just before its time. Artists go by the task's numbers."""

    listener: Ints
    time: Ints
    allowed: Bools  # (requests, artists)
    truth: Bools  # (requests, artists)

    def within(self, artists: Bools) -> Self:
        """With fewer artists to choose from, and without the requests that this leaves no truth."""
        allowed, truth = self.allowed & artists, self.truth & artists
        rows = truth.any(axis=1)
        return type(self)(self.listener[rows], self.time[rows], allowed[rows], truth[rows])

    def hits(self, lists: Ints) -> Bools:
        """Of (requests, places) artists, padded with -1."""
        return np.take_along_axis(self.truth, lists, axis=1) & (lists >= 0)

    def ndcg(self, lists: Ints) -> Floats:
        """For each listener, the mean over their requests."""
        return mean_by(self.listener, ndcg(self.hits(lists), self.truth.sum(axis=1)))

    def best(self, scores: Floats) -> Ints:
        """The lists that these (requests, artists) scores give."""
        scores, count = np.where(self.allowed, scores, -np.inf), self.allowed.shape[1]
        top = np.argpartition(-scores, min(LIST_LENGTH, count - 1), axis=1)[:, :LIST_LENGTH]
        top = np.take_along_axis(top, np.argsort(-np.take_along_axis(scores, top, 1), axis=1), 1)
        return np.where(np.take_along_axis(self.allowed, top, axis=1), top, -1)


@dataclass(frozen=True, eq=False)
class Task:
    cut: int
    past: Corpus
    artists: Ints  # the sorted keys of all whom anybody played before the cut
    plays: MappedPlays  # of those artists, by their place in `artists`; later plays too
    requests: dict[Measure, Requests]
    distances: Floats  # (discovery's requests, artists) on the reference map; NaN off it

    @classmethod
    def at(cls, cut: int, corpus: Corpus) -> Self:
        """Raises TooLittleData."""
        past = corpus.before(cut)
        artists = np.unique(past.meanings.artist[past.uses > 0])
        numbers = find(artists, corpus.meanings.artist)[corpus.said]
        plays = MappedPlays(corpus.listener, corpus.time, np.full(len(corpus), -1), numbers)
        plays = plays.where(numbers >= 0)

        firsts = FirstPlays.after(plays, cut)
        listeners, counts = np.unique(past.listener, return_counts=True)
        if len(artists) > MAX_ARTISTS or len(artists) * len(listeners) > MAX_CELLS:
            raise SegueError(
                f"{len(listeners):,} listeners and {len(artists):,} artists are too many for the "
                f"baselines, which take {MAX_ARTISTS:,} artists and {MAX_CELLS:,} listeners times "
                "artists. Evaluate a sample of the listeners, or leave out the rarest artists."
            )
        firsts = firsts[firsts.plays >= TAKEN_UP]
        asked = np.intersect1d(listeners[counts >= MIN_PLAYS], firsts.listener)[:MAX_ASKED]
        firsts = firsts[np.isin(firsts.listener, asked)]
        if not len(firsts):
            raise TooLittleData(
                f"No listener has {MIN_PLAYS} plays before the cut and a discovery after it."
            )
        discovery = _ask(plays, len(artists), asked, np.full(len(asked), cut))
        discovery.truth[np.searchsorted(asked, firsts.listener), firsts.artist] = True
        soon = firsts[firsts.time < cut + NEXT_WEEKS * WEEK][:MAX_NEXT]
        upcoming = _ask(plays, len(artists), soon.listener, soon.time)
        upcoming.truth[np.arange(len(soon)), soon.artist] = True

        distances = _distances(past, artists, asked)
        off_the_map = np.isnan(distances).all(axis=1, keepdims=True)
        middle = np.nanmedian(np.where(off_the_map, 0, distances), axis=1)
        task = cls(cut, past, artists, plays, {}, distances)
        requests: dict[Measure, Requests] = {
            "discovery": discovery,
            "next": upcoming,
            "far": discovery.within(distances > middle[:, None]),
            "established": discovery.within(task.audience >= ESTABLISHED),
        }
        return replace(task, requests={m: r for m, r in requests.items() if len(r.listener)})

    @cached_property
    def ledger(self) -> Ledger:
        """Of the plays before the cut."""
        return Ledger.of(self.plays[self.plays.time < self.cut], len(self.artists), self.cut)

    @cached_property
    def audience(self) -> Ints:
        return np.bincount(self.ledger.artist)


def rows_before(listeners: Ints, times: Ints, requests: Requests) -> list[slice]:
    """For each request, its listener's earlier rows of a table with these two columns."""
    histories = map(dict(runs(listeners)).__getitem__, requests.listener.tolist())
    return [
        slice(rows.start, rows.start + int(np.searchsorted(times[rows], time)))
        for rows, time in zip(histories, requests.time, strict=True)
    ]


def _ask(plays: MappedPlays, artists: int, listener: Ints, time: Ints) -> Requests:
    shape = len(listener), artists
    requests = Requests(listener, time, np.ones(shape, bool), np.zeros(shape, bool))
    for row, rows in enumerate(rows_before(plays.listener, plays.time, requests)):
        requests.allowed[row, plays.artist[rows]] = False
    return requests


def _distances(past: Corpus, artists: Ints, listeners: Ints) -> Floats:
    # The listener-month SVD. Should the product take up another map, this one must stay.
    reference = learn_map(past, _REFERENCE_DIMENSIONS)
    plays = past.mapped(reference)
    own, places = dict(runs(plays.listener)), find(artists, reference.artist_keys)
    distances = np.full((len(listeners), len(artists)), np.nan, np.float32)
    for row, listener in enumerate(listeners.tolist()):
        if listener in own:
            point = present_taste(plays[own[listener]], reference)
            distances[row, places] = np.linalg.norm(reference.artist_centres - point, axis=1)
    return distances
