"""Runs all of the thesis's measures, on the code that serves."""

import numpy as np

from segue.contracts.requests import DEFAULT_REGION
from segue.evaluation.thesis.angles import headline, measure_angles
from segue.evaluation.thesis.areas import measure_areas
from segue.evaluation.thesis.controls import choose_controls
from segue.evaluation.thesis.future import measure_future_work
from segue.evaluation.thesis.report import ThesisReport
from segue.evaluation.thesis.statistics import measure_statistics
from segue.history.plays import Charts
from segue.taste.centroids import weekly_centroids
from segue.taste.map import MusicMap
from segue.taste.phases import find_phases, phase_transitions
from segue.taste.transitions import find_transitions


def measure_thesis(charts: Charts, music_map: MusicMap) -> ThesisReport:
    """Angles are comparable with the thesis's only on a map of ten dimensions."""
    weeks = weekly_centroids(charts, music_map)
    found = find_transitions(weeks)
    controls = choose_controls(found, phase_transitions(find_phases(weeks)), charts, music_map)
    return ThesisReport(
        dimensions=music_map.dimensions,
        controls=len(controls),
        headline=headline(controls, DEFAULT_REGION),
        statistics=measure_statistics(len(np.unique(weeks.listener)), found, music_map),
        angles=measure_angles(controls),
        areas=measure_areas(controls, music_map.coordinates, DEFAULT_REGION),
        future_work=measure_future_work(controls, music_map, DEFAULT_REGION),
    )
