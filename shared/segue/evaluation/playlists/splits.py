"""Splits sequences into three fifths to learn from, one to tune on and one to report on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from segue.arrays import Floats, unit
from segue.contracts.playlists import SavePlaylist
from segue.errors import TooLittleData
from segue.playlists.building import learn_cases
from segue.playlists.fine_map import gather_songs
from segue.playlists.runs import listening_runs
from segue.playlists.sequences import Sequences, without_sets
from segue.playlists.stage import Stage
from segue.taste.map import MusicMap
from segue.training.corpus import Corpus
from segue.training.maps import learn_map

_PARTS = 5
_TEST, _VALIDATION = 0, 1
_DIMENSIONS = 10


@dataclass(frozen=True)
class Trial:
    """Held-out sequences are cut at songs that the training part lacks: no method knows those."""

    stage: Stage
    map: Floats  # each song's direction on a map of ten dimensions
    training: Sequences
    validation: Sequences
    test: Sequences

    def __post_init__(self) -> None:
        if not all(len(part.stretches(2)) for part in (self.training, self.validation, self.test)):
            raise TooLittleData("There are too few sequences to hold some out.")


def split_playlists(playlists: Sequence[SavePlaylist]) -> Trial:
    """Each is held out whole. All are taken as the operator's."""
    ordered = sorted(playlists, key=lambda each: (each.user or "", each.title))
    ordered = [
        each.model_copy(update={"user": None, "title": f"{number:09}"})
        for number, each in enumerate(ordered)
    ]
    rest = [each for number, each in enumerate(ordered) if number % _PARTS > _VALIDATION]
    base, training = learn_cases(MusicMap.blank(), None, rest)

    def held_out(part: int) -> Sequences:
        songs, lists = gather_songs(MusicMap.blank(), ordered[part::_PARTS])
        lists = without_sets(lists, songs)
        lists = replace(lists, song=base.songs.tracks(songs.track_keys)[lists.song])
        return lists.cut(lists.song >= 0)

    stage = Stage.of("trial", base)
    return Trial(stage, stage.outline, training, held_out(_VALIDATION), held_out(_TEST))


def split_listeners(corpus: Corpus) -> Trial:
    """Neither map nor case base sees any play of a held-out listener."""
    part = corpus.listener % _PARTS
    rest = corpus[part > _VALIDATION]
    if not len(rest):
        raise TooLittleData("There are too few listeners to hold some out.")
    music_map = learn_map(rest, _DIMENSIONS)
    base, training = learn_cases(music_map, rest, [])
    # Albums are recognised among all listeners, so that fewer stay in the runs that are asked for.
    runs = without_sets(listening_runs(corpus, base.songs), base.songs)
    validation, test = (runs[runs.source % _PARTS == each] for each in (_VALIDATION, _TEST))
    points = unit(music_map.coordinates.astype(np.float32))
    return Trial(Stage.of("trial", base), points, training, validation, test)
