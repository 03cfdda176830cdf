"""A listener's long-term profile: what they have played, skipped and rated."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.arrays import Floats, Ints, best, unit
from segue.contracts.requests import Options
from segue.history.feedback import Kind
from segue.playlists.stage import Stage
from segue.playlists.tallies import Tally
from segue.ranking.listener import Listener
from segue.ranking.profile import history_window

FAVOURITES = 300
# So that one skip is no verdict on a song.
_BENEFIT_OF_DOUBT = 2


@dataclass(frozen=True, eq=False)
class Taste:
    listener: Listener
    played: Ints  # the song of each of their plays, or -1
    skipped: Ints  # the song of each of their skips, or -1
    songs: Floats  # their rating of each song, from -1 to 1; 0 where they have given no sign
    artists: Floats  # the same for each artist
    favourites: Ints  # best first
    direction: Floats  # of the favourites, on the fine map

    @classmethod
    def of(cls, stage: Stage, listener: Listener, options: Options) -> Self:
        """A rating that they gave stands. Otherwise it is their log plays, less the skips."""
        repertoire, said, heard = stage.repertoire, listener.said, listener.heard
        played = repertoire.tracks(listener.plays.track)
        skipped = repertoire.tracks(
            heard.track[heard.skipped].repeat(listener.listens[heard.skipped])
        )
        plays = _count(played[history_window(listener.plays.time, options)])
        skips = _count(skipped)

        songs = np.zeros(len(stage), np.float32)
        songs[plays.number] = np.log1p(plays.total) / np.log1p(plays.total.max(initial=1))
        songs[skips.number] -= skips.total / (
            skips.total + plays.at(skips.number) + _BENEFIT_OF_DOUBT
        )
        stars = said.of(Kind.SONG_RATING)
        _rate(songs, repertoire.find_tracks(stars.track, stars.song), stars.liking)
        rated = np.flatnonzero(songs)
        left_out = repertoire.artists(said.of(Kind.LEFT_OUT).artist)
        songs[rated[np.isin(stage.artists[rated], left_out)]] = 0

        totals = np.bincount(stage.artists[rated], songs[rated], len(repertoire.artist_names))
        artists = np.sign(totals) * np.sqrt(np.abs(totals) / np.abs(totals).max(initial=1))
        stars = said.of(Kind.ARTIST_RATING)
        _rate(artists, named := repertoire.artists(stars.artist), stars.liking)
        artists[left_out[left_out >= 0]] = 0

        liked = rated[songs[rated] > 0]
        favourites: Ints = liked[best(songs[liked], FAVOURITES)]
        if not len(favourites):  # all that they have done is to love artists
            loved = np.unique(named[(named >= 0) & (artists[named] > 0)])
            favourites = repertoire.tracks_by(loved)[:FAVOURITES]
        centre = songs[favourites].clip(min=0.1) @ stage.points[favourites]
        return cls(
            listener, played, skipped, songs, artists, favourites, unit(centre.astype(np.float32))
        )


def _count(songs: Ints) -> Tally:
    known = songs[songs >= 0]
    return Tally.of(known, np.ones(len(known)))


def _rate(ratings: Floats, numbers: Ints, liking: Floats) -> None:
    ratings[numbers[numbers >= 0]] = liking[numbers >= 0]
