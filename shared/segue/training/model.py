"""What the trainer learns, and what the recommender answers from."""

from dataclasses import dataclass

from segue.catalogue.meanings import Meanings
from segue.contracts.replies import ModelCard
from segue.taste.experts import Expertise
from segue.taste.map import MusicMap


@dataclass(frozen=True)
class Model:
    card: ModelCard
    # Shareable: it holds only music that several listeners play, and nothing about any of them.
    map: MusicMap
    # Listeners' data.
    expertise: Expertise
    meanings: Meanings
