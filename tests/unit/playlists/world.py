"""Playlists and listeners for the tests of playlists."""

from dataclasses import dataclass

import numpy as np

from segue.catalogue.meanings import Meanings
from segue.contracts.playlists import Entry, MakePlaylist, SavePlaylist
from segue.history.feedback import Feedback
from segue.history.listens import Listens, listener_id
from segue.playlists.answer import make_playlist
from segue.playlists.building import build_case_base
from segue.playlists.stage import Stage
from segue.ranking.listener import Listener
from segue.ranking.snapshot import Snapshot
from segue.taste.map import MusicMap
from tests.builders import MONDAY, arrivals

NOW = MONDAY


def entry(word, **optional):
    """Each word is a song by an artist of its own."""
    return Entry(artist=f"Band {word}", track=f"Song {word}", **optional)


def playlist(title, words, **fields):
    return SavePlaylist(title=title, entries=[entry(word) for word in words], **fields)


def seed(word):
    return f"Band {word} - Song {word}"


def words(reply):
    return "".join(item.track.removeprefix("Song ") for item in reply.items)


def rotations(count=300, songs=120, length=12):
    """Stations that mostly step through one secret order of the songs."""
    rng = np.random.default_rng(0)
    order = rng.permutation(songs)
    places = rng.integers(songs, size=(count, 1)) + rng.choice(
        [1, 2, 3], (count, length), p=[0.7, 0.2, 0.1]
    ).cumsum(axis=1)
    return [playlist(f"Station {n}", order[row % songs]) for n, row in enumerate(places)]


@dataclass(frozen=True)
class World:
    stage: Stage
    snapshot: Snapshot | None = None
    listens: Listens = Listens.empty()  # noqa: RUF009
    meanings: Meanings = Meanings.resolve({})  # noqa: RUF009

    @classmethod
    def of_playlists(cls, playlists, scrobbles=(), **stage):
        heard = arrivals(scrobbles)
        base = build_case_base(MusicMap.blank(), None, playlists)
        meanings = Meanings.resolve(heard.spellings)
        return cls(Stage.of("v1", base, **stage), None, heard.listens.distinct(), meanings)

    def listener(self, user, edits=(), now=NOW):
        feedback, spellings = Feedback.of(
            [(each, 1000 * NOW) for each in edits if each.user == user]
        )
        listens = self.listens[self.listens.listener == listener_id(user)].distinct()
        meanings = self.meanings.union(Meanings.resolve(spellings))
        return Listener.of(listens, feedback, meanings, now)

    def ask(self, edits=(), now=NOW, withdrawn=(), **fields):
        request = MakePlaylist(**fields)
        listeners = {user: self.listener(user, edits, now) for user in request.users}
        return make_playlist(request, self.snapshot, self.stage, listeners, now, withdrawn)
