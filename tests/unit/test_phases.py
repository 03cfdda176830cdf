from itertools import combinations, pairwise

import numpy as np
import pytest

from segue.history.calendar import monday
from segue.taste.atlas import MAX_GAP, Atlas
from segue.taste.centroids import Weeks
from segue.taste.neighbours import NeighbourGraph
from segue.taste.phases import MIN_PHASE_WEEKS, PENALTY, find_phases, partition, phase_transitions
from segue.taste.story import tell_phases
from tests.builders import map_of, weeks_of

PLACES = np.array([[0, 0, 0], [90, 0, 0], [90, 80, 0]])


def history(places, lengths, noise=12, seed=0):
    centres = np.repeat(places, lengths, axis=0)
    return centres + np.random.default_rng(seed).normal(0, noise, centres.shape)


def atlas_of(points):
    music_map = map_of({str(number): point for number, point in enumerate(points)})
    return Atlas(music_map, NeighbourGraph.build(music_map.coordinates))


def test_three_planted_phases_are_found_and_give_two_transitions():
    movers, stayer = history(PLACES, [20, 35, 15]), history(PLACES[:1], [70])

    phases = find_phases(Weeks.concatenate([weeks_of(movers, 1), weeks_of(stayer, 2)]))

    assert phases.listener.tolist() == [1, 1, 1, 2]
    assert (phases.first - 2800).tolist() == [0, 20, 55, 0]
    assert (phases.last - 2800).tolist() == [19, 54, 69, 69]
    assert phases.centre == pytest.approx(PLACES[[0, 1, 2, 0]], abs=10)
    moves = phase_transitions(phases)
    assert moves.listener.tolist() == [1, 1]
    assert moves.vector == pytest.approx(np.diff(PLACES, axis=0), abs=12)


def test_a_return_to_an_old_taste_is_a_phase_of_its_own():
    assert partition(history(PLACES[[0, 1, 0]], [30, 12, 30])) == [0, 30, 42]


@pytest.mark.parametrize("seed", range(5))
def test_the_partition_is_the_best_of_all(seed):
    points = np.random.default_rng(seed).normal(size=(34, 2)).cumsum(axis=0)
    penalty = PENALTY * np.log(34) * (np.diff(points, axis=0) ** 2).sum(axis=1).mean() / 2

    def cost(cuts):
        return sum(penalty + len(part) * part.var(axis=0).sum() for part in np.split(points, cuts))

    allowed = [
        list(cuts)
        for count in range(4)
        for cuts in combinations(range(1, 34), count)
        if all(b - a >= MIN_PHASE_WEEKS for a, b in pairwise([0, *cuts, 34]))
    ]
    assert partition(points) == [0, *min(allowed, key=cost)]


@pytest.mark.parametrize("weeks", [1, 15, 200])
def test_a_taste_that_never_moves_is_one_phase(weeks):
    assert partition(np.full((weeks, 3), 101.7)) == [0]


def test_phases_are_told_without_the_weeks_off_the_map():
    centroids = history(PLACES[:2], [20, 20])
    centroids[[0, 19]] = np.nan
    weeks, atlas = weeks_of(centroids), atlas_of(PLACES)

    first, second = tell_phases(weeks, atlas)

    assert (first.first_week, first.last_week) == (monday(2801), monday(2818))
    assert (second.first_week, second.near) == (monday(2820), ["Low"])
    assert tell_phases(weeks, None) == tell_phases(weeks[:1], atlas) == []


def test_a_point_in_a_hole_moves_to_its_edge_whatever_strays_lie_in_it():
    turns = np.linspace(0, 2 * np.pi, 300, endpoint=False)
    ring = 200 * np.column_stack([np.cos(turns), np.sin(turns)])
    atlas = atlas_of([*ring, (25, 5)])

    assert atlas.out_of_holes(np.array([20.0, 0])) == pytest.approx([200 - MAX_GAP, 0], abs=5)
    assert atlas.out_of_holes(np.array([0, 170.0])).tolist() == [0, 170]
