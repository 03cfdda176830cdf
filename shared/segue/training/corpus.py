"""Everybody's plays, with their names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from xxhash import xxh3_128

from segue.arrays import Bools, Ints, find, starts_run
from segue.catalogue.meanings import Meanings
from segue.catalogue.spellings import Spelling
from segue.history.calendar import month_of, week_of
from segue.history.listens import Listens
from segue.history.plays import Charts, Plays, charts_of, count_plays
from segue.matrices import blocks, tally
from segue.taste.map import MusicMap
from segue.taste.profile import MappedPlays

_PLAYS_A_PORTION = 500_000


@dataclass(frozen=True, eq=False)
class Corpus:
    """A play points to its spelling, so that names are looked up once a spelling, not a play."""

    # For each play, in order of listener and time:
    listener: Ints
    time: Ints
    said: Ints  # its row of `meanings`
    # These two may know more spellings than the plays use.
    spellings: Mapping[int, Spelling]
    meanings: Meanings

    @classmethod
    def of(cls, listens: Listens, spellings: Mapping[int, Spelling]) -> Self:
        meanings = Meanings.resolve(spellings)
        return cls.joining([count_plays(listens.distinct(), meanings)], spellings, meanings)

    @classmethod
    def joining(
        cls, parts: Sequence[Plays], spellings: Mapping[int, Spelling], meanings: Meanings
    ) -> Self:
        return cls(
            np.concatenate([each.listener for each in parts]),
            np.concatenate([each.time for each in parts]),
            np.concatenate([find(meanings.spelling, it.spelling).astype(np.int32) for it in parts]),
            spellings,
            meanings,
        )

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return replace(
            self, listener=self.listener[rows], time=self.time[rows], said=self.said[rows]
        )

    def before(self, cut: int) -> Self:
        return self[self.time < cut]

    def portions(self) -> Iterator[Self]:
        """Whole histories, few enough at a time for work that takes much memory a play."""
        starts = np.flatnonzero(starts_run(self.listener))
        return map(self.__getitem__, blocks(starts, len(self), _PLAYS_A_PORTION))

    def digest(self) -> str:
        state = xxh3_128()
        for column in (self.listener, self.time, self.meanings.spelling[self.said]):
            state.update(np.ascontiguousarray(column).data)
        return state.hexdigest()

    def mapped(self, music_map: MusicMap) -> MappedPlays:
        tracks = music_map.tracks(self.meanings.track).astype(np.int32)[self.said]
        artists = music_map.artists(self.meanings.artist).astype(np.int32)[self.said]
        return MappedPlays(self.listener, self.time, tracks, artists).where(artists >= 0)

    def by_listener(self, track_of: Ints, tracks: int) -> csr_array:
        """Play counts, from a track's number, or -1, for each row of `meanings`."""
        return tally(starts_run(self.listener), track_of.astype(np.int32)[self.said], tracks)

    def by_month(self, track_of: Ints, tracks: int) -> csr_array:
        """The same, with a row for each listener and month."""
        starts = starts_run(self.listener, week_of(self.time))
        weeks = np.flatnonzero(starts)
        starts[weeks] = starts_run(self.listener[weeks], month_of(week_of(self.time[weeks])))
        return tally(starts, track_of.astype(np.int32)[self.said], tracks)

    @cached_property
    def listeners(self) -> Ints:
        return self.listener[starts_run(self.listener)]

    @cached_property
    def uses(self) -> Ints:
        """The plays of each row of `meanings`."""
        return np.bincount(self.said, minlength=len(self.meanings))

    @cached_property
    def plays(self) -> Plays:
        """This and `charts` each double the memory, so training asks only portions for them."""
        meant = self.meanings.spelling, self.meanings.track, self.meanings.artist
        return Plays(self.listener, self.time, *(column[self.said] for column in meant))

    @cached_property
    def charts(self) -> Charts:
        return charts_of(self.plays)

    @cached_property
    def now(self) -> int:
        """The 95th percentile of the listeners' last plays, so that one wrong clock ages nobody."""
        last = np.roll(starts_run(self.listener), -1)
        return int(np.percentile(self.time[last], 95, method="lower"))

    @cached_property
    def began(self) -> int:
        """Not the very first play, since one old history would stretch the record."""
        return int(np.percentile(self.time, 2))
