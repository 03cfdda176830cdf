"""Asks Segue itself, through the pipeline that the recommender runs."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from segue.arrays import Ints, find
from segue.catalogue.resolution import artist_key
from segue.contracts.requests import Recommend
from segue.discovery.ranker import Ranker
from segue.discovery.truth import LIST_LENGTH
from segue.errors import OffTheMap
from segue.evaluation.discovery.task import Requests, Task, rows_before
from segue.evaluation.thesis import published
from segue.history.feedback import Feedback
from segue.history.listens import Listens
from segue.ranking.filters import Filter
from segue.ranking.listener import Listener
from segue.ranking.pipeline import recommend
from segue.ranking.profile import build_profile
from segue.ranking.snapshot import Snapshot
from segue.taste.neighbours import NeighbourGraph
from segue.training.corpus import Corpus
from segue.training.learn import Lessons, complete, learn
from segue.training.model import SharedModel
from segue.training.rehearsal import derive_field


def snapshot_of(model: SharedModel, stored: Corpus) -> Snapshot:
    """What an instance that stores this corpus would serve the model from."""
    tracks, field = NeighbourGraph.build(model.map.coordinates), derive_field(stored, model.map)
    return Snapshot.of("offline", complete(model, stored), tracks, field)


@dataclass(frozen=True)
class Product:
    snapshot: Snapshot
    task: Task
    corpus: Corpus  # a request sees its listener's part of it, up to its time

    @classmethod
    def at(cls, cut: int, corpus: Corpus) -> tuple[Self, Lessons]:
        """Trained on the plays before the cut. Raises TooLittleData."""
        task = Task.at(cut, corpus)
        # The thesis's angles compare only in its number of dimensions.
        lessons = Lessons.of(task.past, published.DIMENSIONS)
        model = learn(task.past, published.DIMENSIONS, lessons=lessons)
        return cls(snapshot_of(model, task.past), task, corpus), lessons

    def with_ranker(self, ranker: Ranker) -> Self:
        discovery = replace(self.snapshot.discovery, ranker=ranker)
        return replace(self, snapshot=replace(self.snapshot, discovery=discovery))

    def lists(self, requests: Requests, **options: Any) -> Ints:
        """`options` are fields of `Recommend`. A listener who is off the map gets nothing."""
        request = Recommend(user="anybody", count=LIST_LENGTH, **options)
        snapshot, plays = self.snapshot, self.corpus.plays
        numbers = find(self.task.artists, snapshot.repertoire.artists.keys)
        lists = np.full((len(requests.listener), LIST_LENGTH), -1)
        for row, rows in enumerate(rows_before(plays.listener, plays.time, requests)):
            own = plays[rows]
            listens = Listens(own.listener, own.time, own.spelling, own.time)
            listener = Listener.of(listens, Feedback.empty(), self.corpus.meanings, 0)
            allowed = Filter.of(snapshot, listener.said, request, 0)
            allowed = replace(allowed, artists=requests.allowed[row, numbers])
            try:
                profile = build_profile(snapshot, listener, request)
            except OffTheMap:
                continue
            items = recommend(snapshot, request, profile, allowed).items
            keys = np.array([artist_key(item.artist) for item in items], np.uint64)
            lists[row, : len(items)] = find(self.task.artists, keys)
        return lists
