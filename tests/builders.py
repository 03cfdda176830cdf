"""Small inputs for tests."""

import numpy as np

from segue.catalogue.resolution import track_key
from segue.contracts.scrobbles import Scrobble
from segue.history.calendar import WEEK
from segue.history.intake import Intake
from segue.simulation.listeners import scene_of
from segue.taste.centroids import Weeks
from segue.taste.map import MusicMap
from segue.taste.transitions import Transitions
from segue.training.corpus import Corpus

MONDAY = 1_699_833_600  # 13 November 2023


def scrobble(time=MONDAY, track="Tide", user="ana", artist="Low", **optional):
    return {"user": user, "listened_at": time, "artist": artist, "track": track, **optional}


def arrivals(scrobbles, appended=1):
    intake = Intake()
    intake.add([Scrobble(**each) for each in scrobbles], appended)
    return intake.arrivals()


def corpus_of(table):
    """From a table with a scrobble's columns."""
    got = arrivals(table.iter_rows(named=True))
    return Corpus.of(got.listens, got.spellings)


def map_of(points):
    """From {title: point}, all by one artist."""
    titles = sorted(points, key=lambda title: track_key("Low", title))
    keys = np.array([track_key("Low", title) for title in titles], np.uint64)
    coordinates = np.array([points[title] for title in titles], np.float32)
    zeros = np.zeros(len(keys), int)
    return MusicMap(keys, coordinates, zeros, zeros + 2, titles, np.zeros(1, np.uint64), ["Low"])


def weeks_of(centroids, listener=1):
    centroids = np.array(centroids, np.float32)
    ones = np.ones(len(centroids), int)
    return Weeks(listener * ones, 2800 + np.arange(len(ones)), ones, centroids, centroids[:, 0] * 0)


def transitions_of(starts, vectors):
    starts, numbers = np.array(starts, np.float32), np.arange(len(starts))
    return Transitions(
        numbers, starts, starts + np.float32(vectors), numbers + 1.0, numbers, numbers
    )


def long_history(simulation, user="ana", listens=9000):
    """Through three scenes in a year and a half, with skips, and artists who are met only once."""
    rng = np.random.default_rng(0)
    songs = simulation.listens.select("artist", "track").unique().sort("artist", "track").rows()
    scenes = [[it for it in songs if scene_of(it[0]) == scene][:100] for scene in range(3)]
    times = np.sort(rng.choice(75 * WEEK, listens, replace=False)) + MONDAY - 75 * WEEK
    chosen = (rng.random(listens) ** 4 * 100).astype(int)
    return [
        scrobble(time, track, user, artist, skipped=place % 11 == 0 or None)
        for place, (time, song) in enumerate(zip(times.tolist(), chosen, strict=True))
        for artist, track in [scenes[3 * place // listens][song]]
    ]
