"""Simulated listeners. Scenes lie in a ring, and some listeners move on to the next one."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl

from segue.history.calendar import WEEK

FIRST_MONDAY = 1_672_617_600  # 2 January 2023

# An artist's second name tells their scene, so that a reader can check an answer by eye.
SCENES = ("Fiddlers", "Amplifiers", "Oscillators", "Horns", "Turntables", "Choir")
_FIRST_NAMES = (
    *("Amber", "Basalt", "Cobalt", "Dusky", "Ember", "Fallow", "Gilded", "Hollow"),
    *("Indigo", "Juniper", "Kelp", "Lunar", "Marble", "Nettle", "Ochre", "Pewter"),
    *("Quartz", "Russet", "Saffron", "Tidal", "Umber", "Vellum", "Willow", "Xenon"),
    *("Yarrow", "Zinc", "Alder", "Birch", "Cinder", "Drift"),
)
_TITLES = [
    " ".join(words)
    for words in product(
        ("Slow", "Paper", "Northern", "Last", "Open", "Quiet", "Borrowed"),
        ("Harbour", "Signal", "Orchard", "Staircase", "Weather", "Lantern", "Crossing"),
    )
]
_TRACKS_AN_ARTIST = 5
_MOVERS = 0.7
_STRAY_PLAYS = 0.06
_WEEKS_TO_MOVE = 6


@dataclass(frozen=True)
class Planted:
    scene: int
    # The week in the middle of their move to the next scene, for those who make it.
    moves_in: int | None


@dataclass(frozen=True)
class Simulation:
    listens: pl.DataFrame  # user, listened_at, artist, track
    planted: dict[str, Planted]


def scene_of(artist: str) -> int:
    return SCENES.index(artist.split()[-1])


def simulate(
    listeners: int = 240, weeks: int = 70, plays_a_week: int = 10, seed: int = 0
) -> Simulation:
    rng = np.random.default_rng(seed)
    artists = np.array([f"{first} {scene}" for scene in SCENES for first in _FIRST_NAMES])
    titles = np.array([rng.choice(_TITLES, _TRACKS_AN_ARTIST, replace=False) for _ in artists])
    fame = 1 / np.sqrt(np.arange(1, len(_FIRST_NAMES) + 1))
    hits = 1 / np.arange(1, _TRACKS_AN_ARTIST + 1)

    tables, planted = [], {}
    for number in range(listeners):
        user, home = f"simulated_{number:03}", number % len(SCENES)
        move = (
            int(rng.integers(weeks * 2 // 5, weeks * 3 // 5 + 1))
            if rng.random() < _MOVERS
            else None
        )
        planted[user] = Planted(home, move)

        seconds = np.unique(rng.integers(weeks * WEEK, size=weeks * plays_a_week))
        scene = np.full(len(seconds), home)
        if move is not None:
            scene += rng.random(len(seconds)) < (seconds / WEEK - move) / _WEEKS_TO_MOVE + 0.5
        scene += (rng.random(len(seconds)) < _STRAY_PLAYS) * rng.choice([-1, 1], len(seconds))
        scene %= len(SCENES)

        # Everybody knows only some of a scene's artists, which leaves others to discover.
        artist = np.zeros(len(seconds), int)
        for each in np.unique(scene):
            own = rng.choice(len(fame), np.sum(scene == each), p=rng.dirichlet(fame / 2))
            artist[scene == each] = each * len(fame) + own
        track = rng.choice(_TRACKS_AN_ARTIST, len(seconds), p=hits / hits.sum())
        columns = {"artist": artists[artist], "track": titles[artist, track]}
        tables.append(
            pl.DataFrame({"user": user, "listened_at": FIRST_MONDAY + seconds, **columns})
        )
    return Simulation(pl.concat(tables), planted)
