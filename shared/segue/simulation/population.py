"""A large population of invented listeners, for benchmarks.

Scenes lie in a ring. A listener drifts along it, finds artists where they are at the time, and
plays them in listening runs, the lately found ones most.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from segue.arrays import Floats, Ints, rank_in_run, starts_run
from segue.history.calendar import WEEK
from segue.simulation.listeners import FIRST_MONDAY


class Size(NamedTuple):
    listeners: int
    tracks: int
    listens: int
    weeks: int


THESIS = Size(13_367, 430_000, 40_000_000, 110)
TENTH = Size(1_337, 43_000, 4_000_000, 110)
CROWD = Size(200_000, 430_000, 6_000_000, 110)

_CHUNK_LISTENS = 1_000_000
_TRACKS_AN_ARTIST, _ARTISTS_A_SCENE, _MIN_SCENES = 10, 150, 6
_PLAYS_A_RUN, _PLAYS_A_TURN, _TRACK_SECONDS = 12, 2, 240
_NEW_ARTISTS, _KNOWN_AT_FIRST, _STRAY_FINDS, _REPEATS = 0.2, 0.25, 0.1, 0.04


@dataclass(frozen=True)
class _Catalogue:
    """Artists lie scene by scene, and tracks artist by artist."""

    scenes: int
    fame: Floats  # summed from the first artist on, so that a draw is a search
    debut: Floats  # as a share of the record
    first_track: Ints
    track_count: Ints
    artists: pl.Series  # these two have a row for each track
    titles: pl.Series

    @classmethod
    def invent(cls, tracks: int, rng: np.random.Generator) -> Self:
        size = max(1, tracks // _TRACKS_AN_ARTIST)
        fame = (rng.permutation(size) + 10.0) ** -0.8
        count = 1 + rng.multinomial(tracks - size, np.sqrt(fame) / np.sqrt(fame).sum())
        owner = np.arange(size).repeat(count)
        return cls(
            scenes=max(_MIN_SCENES, size // _ARTISTS_A_SCENE),
            fame=np.append(0, fame.cumsum()),
            debut=rng.random(size) * (rng.random(size) < _NEW_ARTISTS),
            first_track=count.cumsum() - count,
            track_count=count,
            artists="Artist " + pl.Series(owner).cast(pl.String),
            titles="Song " + pl.Series(np.arange(tracks)).cast(pl.String),
        )

    def draw(self, scene: Ints, rng: np.random.Generator) -> Ints:
        """An artist of each scene, by fame."""
        size = len(self.debut)
        low, high = (self.fame[(scene % self.scenes + end) * size // self.scenes] for end in (0, 1))
        return np.searchsorted(self.fame, rng.uniform(low, high), "right") - 1


def population(
    listeners: int, tracks: int, listens: int, weeks: int, seed: int = 0
) -> Iterator[pl.DataFrame]:
    """Chunks of whole listeners, in order of user and time: user, listened_at, artist, track."""
    rng = np.random.default_rng(seed)
    catalogue = _Catalogue.invent(tracks, rng)
    appetite = rng.lognormal(0, 1, listeners)
    lengths = 1 + rng.multinomial(listens - listeners, appetite / appetite.sum())
    users = "listener_" + pl.Series(np.arange(listeners)).cast(pl.String).str.zfill(6)
    chunks = np.flatnonzero(starts_run(lengths.cumsum() // _CHUNK_LISTENS))
    for numbers in np.split(np.arange(listeners), chunks[1:]):
        listener, time, track = _listen(lengths[numbers], weeks * WEEK, catalogue, rng)
        yield pl.DataFrame(
            {
                "user": users.gather(numbers[listener]),
                "listened_at": FIRST_MONDAY + time,
                "artist": catalogue.artists.gather(track),
                "track": catalogue.titles.gather(track),
            }
        )


def write_population(
    path: Path, listeners: int, tracks: int, listens: int, weeks: int, seed: int = 0
) -> None:
    """As one Parquet file, without ever holding it all."""
    with TemporaryDirectory(dir=path.parent) as folder:
        for number, chunk in enumerate(population(listeners, tracks, listens, weeks, seed)):
            chunk.write_parquet(Path(folder, f"{number:06}.parquet"), compression="lz4")
        pl.scan_parquet(sorted(Path(folder).iterdir())).sink_parquet(path)


def _listen(
    lengths: Ints, seconds: int, catalogue: _Catalogue, rng: np.random.Generator
) -> tuple[Ints, Ints, Ints]:
    """The listener, second and track of each play."""
    joined = rng.random(len(lengths)) ** 3 * 0.9
    finder, found, artists = _finds(lengths, joined, catalogue, rng)

    listener = np.arange(len(lengths)).repeat(lengths)
    new_run = starts_run(listener) | (rng.random(len(listener)) < 1 / _PLAYS_A_RUN)
    new_turn = new_run | (rng.random(len(listener)) < 1 / _PLAYS_A_TURN)
    run, turn = new_run.cumsum() - 1, new_turn.cumsum() - 1
    runner = listener[new_run]
    began = np.sort(runner + rng.uniform(joined[runner], 1)) - runner

    # Each run has a mood: how far back among the listener's finds its turns reach.
    liking = np.append(0, rng.lognormal(0, 1.2, len(artists)).cumsum())
    oldest = liking[np.searchsorted(finder, runner)][run[new_turn]]
    newest = liking[np.searchsorted(finder + found, runner + began, "right")][run[new_turn]]
    mood = (rng.random(len(runner)) ** 3)[run[new_turn]]
    back = (mood + rng.normal(0, 0.04 + mood / 10)).clip(-1, 1)
    point = newest - (newest - oldest) * np.abs(back).clip(1e-6, 1 - 1e-6)
    artist = artists[np.searchsorted(liking, point) - 1]

    # A turn begins with a hit more often than not, and goes on in the album's order.
    count = catalogue.track_count[artist]
    opening = (count * rng.random(len(artist)) ** 2).astype(int)
    steps = (rng.random(len(listener)) > _REPEATS).cumsum()
    place = (opening[turn] + steps - steps[new_turn][turn]) % count[turn]

    # No play begins before the one before it has ended.
    elapsed = rank_in_run(listener) * _TRACK_SECONDS
    apart = listener << 40
    free = np.maximum.accumulate(apart + (began * seconds).astype(int)[run] - elapsed[new_run][run])
    return listener, free - apart + elapsed, catalogue.first_track[artist][turn] + place


def _finds(
    lengths: Ints, joined: Floats, catalogue: _Catalogue, rng: np.random.Generator
) -> tuple[Ints, Floats, Ints]:
    """Who finds an artist, when (as a share of the record) and whom, in that order."""
    size = len(lengths)
    counts = 1 + rng.poisson(lengths**0.72 * rng.lognormal(0, 0.4, size))
    finder = np.arange(size).repeat(counts)
    when = rng.uniform(joined[finder], 1) * (rng.random(len(finder)) > _KNOWN_AT_FIRST)

    # Neighbours on the ring drift the same way, which makes their transitions coherent.
    home = rng.uniform(0, catalogue.scenes, size)
    drift = rng.exponential(1.5, size) * np.sign(np.sin(home * 4 * np.pi / catalogue.scenes))
    moved = 1 / (1 + np.exp((rng.uniform(0.3, 0.7, size)[finder] - when) * 15))
    scene = home[finder] + drift[finder] * moved + rng.laplace(0, 0.6, len(finder))
    artists = catalogue.draw(np.floor(scene).astype(int), rng)
    stray = np.flatnonzero(rng.random(len(finder)) < _STRAY_FINDS)
    artists[stray] = (
        np.searchsorted(catalogue.fame, rng.random(len(stray)) * catalogue.fame[-1]) - 1
    )

    # Everybody knows one artist from the start, so that every run has something to play.
    when = np.where(starts_run(finder), 0, np.maximum(when, catalogue.debut[artists]))
    order = np.argsort(finder + when, kind="stable")
    return finder, when[order], artists[order]
