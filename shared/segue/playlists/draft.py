"""A playlist in the making: what it would score with one more song, and why."""

from enum import Enum

import numpy as np

from segue.arrays import Bools, Floats, Ints
from segue.contracts.playlists import PlaylistItem
from segue.playlists.audience import Audience
from segue.playlists.score import Setting
from segue.playlists.variety import GAMMA_ARTIST, SPACING, log_variety

# For each place that a repeat is closer than SPACING: more than anything else can make up for.
_CROWDED = 1e6
_FAR = 1 << 13
# What a repeat costs, by its distance.
_DISTANCES = np.arange(GAMMA_ARTIST + 1).clip(min=1)
_REPEAT = log_variety(_DISTANCES, GAMMA_ARTIST) - _CROWDED * (SPACING - _DISTANCES).clip(min=0)


class End(Enum):
    FINISH = "after"
    START = "before"


class Draft:
    """It grows at either end. Its first song goes in without a score."""

    def __init__(self, audience: Audience, beta: float) -> None:
        self.audience, self.stage, self.beta = audience, audience.stage, beta
        self.songs: list[int] = []
        self.items: list[PlaylistItem] = []
        self.crowded = False
        self._taken = np.zeros(len(self.stage), bool)
        self._settings: dict[End, Setting] = {}
        self._enjoyed = np.zeros(len(audience.members))
        self._last: tuple[int, int] | None = None
        # Places are counted outwards from the first song. For each end: its next place, and the
        # outermost place of each artist and album.
        self._next = dict.fromkeys(End, 0)
        artists, albums = len(self.stage.repertoire.artist_names), self.stage.base.album_count + 1
        self._artist_at = {end: np.full(artists, -_FAR, np.int16) for end in End}
        self._album_at = {end: np.full(albums, -_FAR, np.int16) for end in End}

    def __len__(self) -> int:
        return len(self.songs)

    def song_at(self, end: End) -> int:
        return self.songs[-1 if end is End.FINISH else 0]

    def setting(self, end: End = End.FINISH) -> Setting:
        """Cases are retrieved again whenever that end has grown."""
        if end not in self._settings:
            forward = end is End.FINISH
            self._settings[end] = Setting.beside(self.stage.base, self.songs, forward, self.beta)
        return self._settings[end]

    def free(self, songs: Ints) -> Bools:
        """Whether each passes the filter, and is not in the list in any version."""
        return self.audience.filter.allows(songs) & ~self._taken[self.stage.work[songs]]

    def roomiest(self, songs: Ints, end: End = End.FINISH) -> Ints:
        """The free songs that would not crowd that end, or else those that would crowd it least."""
        songs = songs[self.free(songs)]
        distances = np.minimum(self._distances(songs, end), SPACING)
        return np.asarray(songs[distances == distances.max(initial=0)])

    def scores(self, songs: Ints, end: End = End.FINISH) -> Floats:
        """What each free song would add to the list's score."""
        return self.setting(end).scores(songs) + self.balance(songs, end)

    def balance(self, songs: Ints, end: End) -> Floats:
        """The part of the score that the whole list decides: variety, and fair liking."""
        scores: Floats = _REPEAT[np.minimum(self._distances(songs, end), GAMMA_ARTIST)]
        scores[~self.free(songs)] = -np.inf
        if self.audience.members:
            scores += self.audience.weights(self._enjoyed) @ self.audience.liking(songs)
        return scores

    def end_with(self, song: int, count: int) -> None:
        """Keeps this song for the last of `count` places, and its artist and album away."""
        self._taken[self.stage.work[song]] = True
        self._last = song, count - 1

    def close(self, reason: str) -> None:
        """Adds the song that `end_with` kept."""
        assert self._last is not None
        song, self._last = self._last[0], None
        self.crowded |= bool(self._distances(np.array([song]), End.FINISH)[0] < SPACING)
        self.add(song, 0, reason)

    def add(self, song: int, score: float, reason: str = "", end: End = End.FINISH) -> None:
        if is_crowded(score):
            self.crowded, score = True, 0
        place = len(self) if end is End.FINISH else 0
        self.items.insert(place, self._item(song, score, reason or self.why(song, end)))
        self.songs.insert(place, song)
        self._taken[self.stage.work[song]] = True
        self._enjoyed += self.audience.liking(np.array([song]))[:, 0]
        self._settings.pop(end, None)
        self._mark(song, end)

    def why(self, song: int, end: End = End.FINISH) -> str:
        setting = self.setting(end)
        if song in setting.patterns.number:
            return f"Played right {end.value} {self.stage.repertoire.name(self.song_at(end))}"
        if song in setting.votes.number:
            return "Played with the songs around it"
        return "Close on the map to the songs around it"

    def _item(self, song: int, score: float, reason: str) -> PlaylistItem:
        repertoire = self.stage.repertoire
        item = PlaylistItem(
            artist=repertoire.artist_names[self.stage.artists[song]],
            track=repertoire.titles[song],
            score=round(score, 4),
            reason=reason,
        )
        if held := repertoire.holding(song):
            item.track, item.track_id = held.track, held.id
            item.album, item.path = held.album, held.path
        return item

    def _distances(self, songs: Ints, end: End) -> Ints:
        """How many places each song would be from the nearest of its artist or album."""
        lead, albums = self.stage.artists, self.stage.base.albums
        nearest = np.maximum(self._artist_at[end][lead[songs]], self._album_at[end][albums[songs]])
        distances = self._next[end] - nearest
        if self._last:
            last, place = self._last
            alike = lead[songs] == lead[last]
            alike |= (albums[songs] == albums[last]) & (albums[last] > 0)
            distances[alike] = distances[alike].clip(max=place - len(self))
        return distances

    def _mark(self, song: int, end: End) -> None:
        place = self._next[end]
        artist, album = self.stage.artists[song], self.stage.base.albums[song]
        for side in End:
            own = place if side is end else -place
            self._next[side] = max(self._next[side], own + 1)
            self._artist_at[side][artist] = max(self._artist_at[side][artist], own)
            if album:
                self._album_at[side][album] = max(self._album_at[side][album], own)


def is_crowded(score: float) -> bool:
    """Whether a song with this score is barred, or too close to one of its artist or album."""
    return score < -_CROWDED / 2
