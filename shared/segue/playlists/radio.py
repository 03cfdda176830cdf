"""Smart Radio (Hayes): whole programmes, by collaborative filtering with a boost from context."""

from collections.abc import Collection

import numpy as np

from segue.arrays import Bools, Floats, Ints, best, distinct, unit
from segue.contracts.playlists import MakePlaylist, Programme
from segue.history.calendar import DAY
from segue.playlists.audience import Audience, least_misery
from segue.playlists.draft import Draft, End, is_crowded
from segue.playlists.neighbours import neighbours_ratings
from segue.playlists.score import CONTEXT
from segue.playlists.taste import Taste
from segue.taste.experts import Expertise

# Context chooses among so many of collaborative filtering's programmes.
SHORTLIST = 30
# A programme rests once more than this share of it was shown or played within the period.
RESTING = 0.5
# For a song that no neighbour has rated, this share of the listener's liking stands in.
_GUESS = 0.25


def choose_programme(
    audience: Audience,
    expertise: Expertise | None,
    request: MakePlaylist,
    recent: Ints,
    withdrawn: Collection[int],
) -> tuple[Programme, Ints] | None:
    """The best programme and its songs, or None where none is left that they might like."""
    stage, programmes = audience.stage, audience.stage.base.programmes
    if not programmes.titles:
        return None
    songs, sizes = stage.programmed, np.diff(programmes.bounds)

    def sums(values: Floats | Bools) -> Floats:
        """For each programme, of a value for each of `songs`."""
        return np.asarray(stage.schedule @ values.astype(np.float32))

    allowed = audience.filter.allows(songs)
    ratings = predicted_ratings(audience, expertise, songs, request.novelty)
    scores = least_misery(np.array([sums(allowed * each) / sizes for each in ratings]))
    # A few songs reach a high mean by chance, and fall short. A long programme would be cut.
    length = np.minimum((sizes / request.count) ** 2, np.sqrt(request.count / sizes))
    scores *= length

    lately = np.isin(stage.work[songs], stage.work[recent])
    playable = sums(allowed)
    resting = sums(allowed & lately) > RESTING * np.minimum(playable, request.count)
    # A private programme is not played to a group either.
    ids = [each.listener.id for each in audience.members]
    own = programmes.owners == ids[0] if len(ids) == 1 else False
    offered = (programmes.shared | own) & ~np.isin(programmes.editions, list(withdrawn))
    numbers = np.flatnonzero(offered & ~resting & (playable > sizes / 2) & (scores > 0))
    if not len(numbers):
        return None

    numbers = numbers[best(scores[numbers], SHORTLIST)]
    lists = [programmes.songs[slice(*programmes.bounds[n : n + 2])] for n in numbers.tolist()]
    centres = np.array([unit(stage.points[each].sum(axis=0)) for each in lists])
    boost = length[numbers] * (centres @ context(audience)).clip(min=0)
    final = (1 - request.context) * scores[numbers] / scores[numbers[0]] + request.context * boost
    top = int(final.argmax())
    return Programme(title=programmes.titles[numbers[top]], score=final[top]), lists[top]


def play(draft: Draft, songs: Ints, count: int) -> None:
    """In the programme's own order, without songs that are barred or would crowd it."""
    for place, song in enumerate(songs.tolist()):
        if len(draft) < count and not is_crowded(draft.balance(songs[[place]], End.FINISH)[0]):
            score = float(draft.audience.appeal(songs[[place]])[0])
            draft.add(song, score, f"Song {place + 1} of the programme")


def opening_song(
    audience: Audience, expertise: Expertise | None, request: MakePlaylist
) -> tuple[int, float] | None:
    """For a programme of Segue's own: the song that scores best by the same rule, and its score."""
    stage = audience.stage
    songs = distinct(np.append(audience.favourites(), stage.base.hits[0]))
    if not audience.filter.allows(songs).any():
        songs = np.arange(len(stage))
    if not len(songs := songs[audience.filter.allows(songs)]):
        return None
    ratings = predicted_ratings(audience, expertise, songs, request.novelty)
    scores = (1 - request.context) * least_misery(ratings)
    scores += request.context * (stage.points[songs] @ context(audience))
    return int(songs[scores.argmax()]), float(scores.max())


def predicted_ratings(
    audience: Audience, expertise: Expertise | None, songs: Ints, novelty: float
) -> Floats:
    """(members, songs): their own rating less the novelty factor, or their neighbours' average."""
    stage, members = audience.stage, audience.members
    own = np.array([each.songs[songs] for each in members])
    theirs: Floats = _GUESS * audience.liking(songs)
    if expertise is not None:
        rated = np.array([neighbours_ratings(stage, expertise, each).at(songs) for each in members])
        theirs = np.where(rated > 0, rated, theirs)
    return np.asarray(np.where(own == 0, theirs, own - novelty * own.clip(min=0)))


def context(audience: Audience) -> Floats:
    """Where the songs that they played last lie on the fine map."""
    last = [each.played[each.played >= 0][-CONTEXT:] for each in audience.members]
    return unit(audience.stage.points[np.concatenate(last)].sum(axis=0))


def shown_lately(audience: Audience, days: int, now: float) -> Ints:
    """The songs that were shown to any member within the period, by the wall clock."""
    keys = [each.listener.said.shown_within(days, now).song for each in audience.members]
    songs = audience.stage.repertoire.songs(np.concatenate(keys))
    return songs[songs >= 0]


def played_lately(taste: Taste, days: int) -> Ints:
    """The songs that they played within the period before their last play."""
    times = taste.listener.plays.time
    lately: Bools = times > times.max(initial=0) - days * DAY
    return taste.played[lately & (taste.played >= 0)]
