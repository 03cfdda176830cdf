import numpy as np
import pytest

from segue.catalogue.imported import Holding, Imported, Tagging
from segue.contracts.playlists import Entry, SavePlaylist
from segue.playlists.building import build_case_base
from segue.playlists.stage import Stage
from segue.ranking.snapshot import Snapshot
from segue.simulation.listeners import SCENES, scene_of
from segue.taste.centroids import weekly_centroids
from segue.taste.field import Field
from segue.taste.neighbours import NeighbourGraph
from segue.taste.refinement import refine
from segue.taste.transitions import find_transitions
from tests.unit.playlists.world import World, rotations


@pytest.fixture(scope="session")
def world(everybody, corpus, model):
    """The simulated listeners, programmes of each scene, and playlists of songs off the map.

    The library has every other track, on compilations, and some that nobody has played.
    """
    rng, music_map = np.random.default_rng(0), model.map
    songs = [(music_map.artist_of(n), title) for n, title in enumerate(music_map.titles)]
    programmes = []
    for scene, name in enumerate(SCENES):
        own = [Entry(artist=a, track=t) for a, t in songs if scene_of(a) == scene]
        for number in range(8):
            entries = [own[n] for n in rng.choice(len(own), 12, replace=False)]
            programmes.append(SavePlaylist(title=f"{name} {number}", entries=entries))
    held = [*songs[::2], *((artist, "Unheard") for artist in music_map.artist_names[:20])]
    imported = Imported(
        [Tagging(artist, artist.split()[-1]) for artist in music_map.artist_names],
        [
            Holding(str(n), *song, f"Hits {n % 60}", f"/music/{n}.flac")
            for n, song in enumerate(held)
        ],
    )
    refined = refine(find_transitions(weekly_centroids(corpus.charts, music_map)))
    field = Field(refined, NeighbourGraph.build(refined.start))
    snapshot = Snapshot.of(
        "v1", model, NeighbourGraph.build(music_map.coordinates), field, imported
    )
    base = build_case_base(music_map, corpus, programmes + rotations())
    return World(Stage.of("v1", base, imported), snapshot, everybody.listens, model.meanings)
