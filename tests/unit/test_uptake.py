import numpy as np
import pytest

from segue.catalogue.meanings import Meanings
from segue.catalogue.resolution import artist_key
from segue.contracts.edits import EDIT
from segue.history.feedback import Feedback
from segue.history.uptake import uptake
from tests.builders import MONDAY, arrivals, scrobble

DAY = 86_400


def shown(day, artist="Low", track="Words"):
    return day, {"type": "shown", "items": [{"artist": artist, "track": track}]}


def play(day, **more):
    return scrobble(MONDAY + int(day * DAY), **more)


def measure(edits, plays, since=0, alias=lambda keys: keys):
    sent = [
        (EDIT.validate_python(it | {"user": "ana"}), (MONDAY + day * DAY) * 1000)
        for day, it in edits
    ]
    feedback, spellings = Feedback.of(sent)
    got = arrivals(plays, appended=2 * MONDAY * 1000)
    meanings = Meanings.resolve(spellings | got.spellings)
    return uptake(got.listens.distinct(), feedback.latest(), meanings, since, alias)


@pytest.mark.parametrize(
    ("edits", "plays", "expected"),
    [
        ([], [play(1)], (0, 0, 0)),
        ([shown(1)], [], (1, 0, 0)),
        ([shown(1)], [play(2, artist="Lush")], (1, 0, 0)),
        ([shown(1)], [play(2, artist="LOW feat. Ida")], (1, 1, 0)),
        ([shown(1)], [play(2), play(2.5)], (1, 1, 0)),
        ([shown(1)], [play(2), play(3)], (1, 1, 1)),
        ([shown(1)], [play(2, skipped=True)], (1, 0, 0)),
        # Known before.
        ([shown(1)], [play(0), play(2)], (0, 0, 0)),
        ([shown(1)], [play(0, skipped=True), play(2)], (0, 0, 0)),
        ([(0, {"type": "love", "artist": "Low"}), shown(1)], [play(2)], (0, 0, 0)),
        ([shown(1), (2, {"type": "love", "artist": "Low"})], [play(3)], (1, 1, 0)),
        # An artist counts once, from the first of their songs.
        ([shown(1), shown(3, track="Lazy"), shown(3, "Lush")], [play(2)], (2, 1, 0)),
    ],
)
def test_what_became_of_the_artists_shown(edits, plays, expected):
    assert measure(edits, plays) == expected


def test_old_showings_drop_out():
    assert measure([shown(1), shown(9, "Lush")], [play(2)], since=MONDAY + 5 * DAY) == (1, 0, 0)


def test_an_artist_is_known_under_any_of_their_names():
    def alias(keys):
        return np.where(keys == artist_key("Lo"), np.uint64(artist_key("Low")), keys)

    assert measure([shown(1)], [play(0, artist="Lo")], alias=alias) == (0, 0, 0)
