from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csr_array

from segue.taste.experts import expert_songs
from segue.training.expertise import learn_expertise
from tests import naive


@pytest.mark.parametrize("seed", range(4))
def test_algorithm_3_agrees_with_the_pseudocode(seed):
    rng = np.random.default_rng(seed)
    plays = rng.integers(1, 500, (40, 200)) * (rng.random((40, 200)) < 0.4)
    points, artists = rng.normal(0, 50, (200, 3)).astype(np.float32), rng.integers(70, size=200)
    songs = rng.choice(200, 6, replace=False)
    asker = int(plays[:, songs[0]].argmax())
    expertise = learn_expertise(np.arange(40), csr_array(plays), points)
    music_map = SimpleNamespace(coordinates=points, track_artists=artists)

    votes = expert_songs(music_map, expertise, songs, np.zeros(70, bool), but=asker)

    expected = naive.expert_songs(plays, points, artists, songs, asker)
    assert len(expected) > 10
    assert votes.track.tolist() == list(expected)
    assert votes.score == pytest.approx(list(expected.values()))
