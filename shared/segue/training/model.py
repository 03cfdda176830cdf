"""What the trainer learns, and what the recommender answers from."""

from dataclasses import dataclass

import numpy as np

from segue.arrays import Floats
from segue.catalogue.meanings import Meanings
from segue.contracts.models import ModelCard
from segue.discovery.candidates import Outlook
from segue.discovery.discover import Discovery
from segue.taste.experts import Expertise
from segue.taste.map import MusicMap
from segue.taste.profile import MappedPlays, Profile


@dataclass(frozen=True, eq=False)
class SharedModel:
    """It holds only music that several listeners play, and no listener's id, name or history."""

    card: ModelCard
    map: MusicMap
    discovery: Discovery
    appeal: Floats  # for each track: how good a way into its artist it is

    def check(self) -> None:
        """Tries the model on a listener who has played everything. Raises ValueError."""
        music_map, ones = self.map, np.ones(len(self.map.track_keys), np.int64)
        plays = MappedPlays(ones, ones, np.arange(len(ones)), music_map.track_artists)
        sizes = {len(each) for each in (ones, self.appeal, music_map.titles, plays.artist)}
        if len(sizes) > 1 or len(music_map.artist_names) != len(music_map.artist_keys):
            raise ValueError("its parts differ in size")
        profile = Profile.of(plays, music_map)
        outlook = Outlook.of(
            self.discovery.evidence, profile, np.ones(music_map.dimensions), profile.known
        )
        scores = self.discovery.rank(outlook, profile.known, 1).scores
        numbers = scores, music_map.coordinates, self.appeal, *outlook.signals.values()
        if not all(np.isfinite(each).all() for each in numbers):
            raise ValueError("some of its numbers are not finite")


@dataclass(frozen=True, eq=False)
class Model(SharedModel):
    """With what one instance derives from its own listeners."""

    expertise: Expertise
    meanings: Meanings
