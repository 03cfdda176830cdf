"""Algorithm 3: the listeners who know a region best, and the songs that they play."""

from dataclasses import dataclass

import numpy as np

from segue.arrays import Bools, Floats, Ints, Table, find, first_of_each
from segue.taste.map import MusicMap

SONGS_NEAR_END = 20
TOP_LISTENERS = 10
EXPERTS_A_SONG = 3
TOP_TRACKS = 50
# So that no list is one person's history.
MIN_VOTES = 2


@dataclass(frozen=True, eq=False)
class Expertise:
    """Listeners are numbered by their place in the sorted `listeners`. Rows are padded with -1."""

    listeners: Ints
    top_listeners: Ints  # (tracks, TOP_LISTENERS + 1): one spare, for when the asker is among them
    top_tracks: Ints  # (listeners, TOP_TRACKS)
    shares: Floats  # (listeners, TOP_TRACKS): each top track's share of the listener's plays
    centres: Floats  # (listeners, dimensions): the centre of mass of their top tracks


@dataclass(frozen=True, eq=False)
class Votes(Table):
    track: Ints
    score: Floats  # the sum of the experts' shares
    experts: Ints


def expert_songs(
    music_map: MusicMap, expertise: Expertise, songs: Ints, excluded: Bools, but: int | None
) -> Votes:
    """Algorithm 3: what the experts on `songs` play, best first and one song an artist.

    Left out are the artists of `songs`, `excluded` artists, and the votes of the listener `but`.
    """
    centre = music_map.coordinates[songs].mean(axis=0)
    votes = count_votes(expertise, find_experts(expertise, songs, centre, but))
    artists = music_map.track_artists[votes.track]
    wanted = np.flatnonzero(~excluded[artists] & ~np.isin(artists, music_map.track_artists[songs]))
    return votes[wanted[first_of_each(artists[wanted])]]


def find_experts(expertise: Expertise, songs: Ints, centre: Floats, but: int | None) -> Ints:
    """For each song, those of its top listeners whose own music lies closest to `centre`."""
    asker = -1 if but is None else find(expertise.listeners, np.array([but]))[0]
    listeners = expertise.top_listeners[songs]
    eligible = (listeners >= 0) & (listeners != asker)
    eligible &= eligible.cumsum(axis=1) <= TOP_LISTENERS
    distances = np.linalg.norm(expertise.centres[listeners] - centre, axis=2)
    closest = np.argsort(np.where(eligible, distances, np.inf), axis=1, kind="stable")
    chosen = np.take_along_axis(np.where(eligible, listeners, -1), closest[:, :EXPERTS_A_SONG], 1)
    return np.unique(chosen[chosen >= 0])


def count_votes(expertise: Expertise, experts: Ints) -> Votes:
    """The experts' top tracks that have enough votes, best first."""
    tracks, shares = expertise.top_tracks[experts], expertise.shares[experts]
    track, which, count = np.unique(tracks[tracks >= 0], return_inverse=True, return_counts=True)
    votes = Votes(track, np.bincount(which, shares[tracks >= 0]).astype(float), count)
    votes = votes[votes.experts >= MIN_VOTES]
    return votes[np.argsort(-votes.score, kind="stable")]
