"""Segue beside itself: with more adventure, with less evidence, and in a household."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from segue.arrays import Floats, Ints, find, runs, unit
from segue.contracts.requests import DEFAULT_REGION
from segue.discovery.ranker import Ranker
from segue.discovery.signals import Source
from segue.evaluation.discovery.product import Product, snapshot_of
from segue.evaluation.discovery.report import Ablation, Adventure, Character, Household
from segue.evaluation.discovery.task import Measure, Task
from segue.evaluation.intervals import estimate
from segue.ranking.heading import Course
from segue.taste.profile import Profile
from segue.training.fitting import fit_ranker
from segue.training.learn import Lessons, learn

_ADVENTURES = (0, 0.25, 0.5, 0.75, 1)
_ABLATED = (Source.HISTORY, Source.TRANSITIONS, Source.LIVE)


def character(task: Task, lists: Ints) -> Character:
    requests, listed = task.requests["discovery"], lists >= 0
    distances = np.take_along_axis(task.distances, lists, axis=1)[listed]
    return Character(
        recall=np.mean(requests.hits(lists).sum(axis=1) / requests.truth.sum(axis=1)),
        coverage=len(np.unique(lists[listed])) / len(task.artists),
        popularity=task.audience[lists[listed]].mean(),
        distance=np.nanmean(distances),
    )


def adventures(product: Product) -> Iterator[Adventure]:
    task, music_map = product.task, product.snapshot.atlas.map
    requests, plays = task.requests["discovery"], task.past.mapped(music_map)
    own, numbers = dict(runs(plays.listener)), find(music_map.artist_keys, task.artists)
    courses = {
        row: Course.of(product.snapshot, Profile.of(plays[own[each]], music_map), DEFAULT_REGION)
        for row, each in enumerate(requests.listener.tolist())
        if each in own
    }
    for adventure in _ADVENTURES:
        lists = product.lists(requests, adventure=adventure)
        cosines = [
            unit(music_map.artist_centres[numbers[lists[row][lists[row] >= 0]]] - course.start)
            @ unit(course.end - course.start)
            for row, course in courses.items()
            if course.is_clear
        ]
        yield Adventure(
            adventure=adventure,
            ndcg=estimate(requests.ndcg(lists)),
            character=character(task, lists),
            alignment=np.concatenate(cosines).mean() if cosines else None,
        )


def ablations(
    product: Product, lessons: Lessons, full: Mapping[Measure, Floats]
) -> Iterator[Ablation]:
    """`full` has the whole ranker's score for each listener."""
    ranker = product.snapshot.discovery.ranker
    rankers = {"learning (the fixed blend)": Ranker.fixed_blend()}
    for source in _ABLATED:
        others, blind = [s for s in Source if s != source], fit_ranker(lessons.examples, [source])
        rankers[f"{source} as candidates"] = replace(ranker, sources=others)
        rankers[f"{source} as features"] = blind
        rankers[f"{source} as both"] = replace(blind, sources=others)
    for name, variant in rankers.items():
        change = {}
        for measure, scores in full.items():
            requests = product.task.requests[measure]
            lists = product.with_ranker(variant).lists(requests)
            change[str(measure)] = estimate(requests.ndcg(lists) - scores)
        yield Ablation(without=name, change=change)


def household(product: Product, size: int) -> Household:
    """So many of the asked listeners, alone on an instance with the others' model."""
    past, requests = product.task.past, product.task.requests["discovery"]
    members = np.random.default_rng(0).permutation(requests.listener)[:size]
    requests = requests.within(np.isin(requests.listener, members)[:, None])
    at_home = np.isin(past.listener, members)
    dimensions = product.snapshot.atlas.map.dimensions
    model = learn(past[~at_home], dimensions)
    home = replace(product, snapshot=snapshot_of(model, past[at_home]))
    imported, full = (estimate(requests.ndcg(each.lists(requests))) for each in (home, product))
    return Household(listeners=len(members), imported=imported, full=full)
