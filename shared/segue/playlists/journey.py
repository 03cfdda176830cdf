"""A journey from a listener's present taste to where similar listeners went next."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from segue.arrays import Floats, Ints, best, distinct, rank_in_run
from segue.discovery.candidates import Outlook
from segue.errors import OffTheMap
from segue.playlists.draft import Draft
from segue.playlists.spaces import NEARBY, Space
from segue.ranking.heading import Course, heading
from segue.ranking.profile import known_artists, on_the_map
from segue.ranking.snapshot import Snapshot
from segue.taste.profile import Profile

# Familiarity: above PLAYED for a song that they have played, below it for another by an artist
# whom they know, and 0 for a new artist.
PLAYED = 0.5
# It falls to 0 over this share of the list.
_FALLING = 0.7
# What a song loses for each unit of distance from its waypoint, for each unit of familiarity
# from the plan, and for being more familiar than the song before.
_OFF_COURSE = 0.15
_OFF_PLAN = 60.0
_BACKWARDS = 1000.0
_ARTISTS = 100
_SONGS_AN_ARTIST = 3


def course_of(snapshot: Snapshot, profiles: Sequence[Profile]) -> tuple[Course, str]:
    """A group sets out from the middle of its members' tastes."""
    courses = [Course.of(snapshot, each, "mean_end") for each in profiles]
    if len(courses) == 1:
        return courses[0], heading(snapshot, courses[0], True, can_follow=True).summary
    start, end = np.mean([(each.start, each.end) for each in courses], axis=0)
    return Course(start, end, None), "From the group's music to where listeners like them went."


def discoveries(snapshot: Snapshot, profiles: Sequence[Profile], course: Course) -> Ints:
    """The keys of the new artists whom the strategy discover ranks highest for any member."""
    music_map, discovery, found = snapshot.atlas.map, snapshot.discovery, []
    for profile in profiles:
        with suppress(OffTheMap):  # tags may know music that the map does not
            mapped = on_the_map(profile, music_map)
            outlook = Outlook.of(
                discovery.evidence, mapped, course.end - course.start, ~mapped.known
            )
            found += discovery.rank(outlook, ~mapped.known, _ARTISTS).artists[:_ARTISTS].tolist()
    return music_map.artist_keys[found]


def journey(draft: Draft, space: Space, course: Course, new_artists: Ints, count: int) -> None:
    """From a draft that is empty, or holds a seed. `new_artists` are keys."""
    familiar = familiarity(draft)
    pool = _pool(draft, space, course, familiar, new_artists, count)
    shares = np.linspace(0, 1, count)
    stops = course.start + shares[:, None] * (course.end - course.start)
    plan = (1 - shares / _FALLING).clip(min=0)
    given = len(draft)

    def bonus(songs: Ints) -> Floats:
        ceiling = familiar[draft.songs[-1]] if len(draft) > given else 1
        return np.asarray(
            -_OFF_COURSE * space.distances(songs, stops[len(draft)])
            - _OFF_PLAN * np.abs(familiar[songs] - plan[len(draft)])
            - _BACKWARDS * (familiar[songs] > ceiling)
        )

    def reason(song: int) -> str:
        if familiar[song] > PLAYED:
            return "A song that you know"
        if familiar[song] > 0:
            return "New to you, by an artist whom you know"
        there = "where listeners like you went" if (course.end != course.start).any() else "nearby"
        return f"A new artist, from {there}"

    if not given and len(pool):
        first = int(pool[bonus(pool).argmax()])
        draft.add(first, 0, reason(first))
    while 0 < len(draft) < count and space.extend(draft, stops[len(draft)], pool, bonus, reason):
        pass


def familiarity(draft: Draft) -> Floats:
    """Of each song, from 0 to 1, to the member who knows it best."""
    stage = draft.stage
    familiar = np.zeros(len(stage), np.float32)
    for each in draft.audience.members:
        known = known_artists(stage.repertoire, each.listener)
        own = (PLAYED * known * each.artists.clip(0.01, 0.99))[stage.artists]
        met = np.concatenate([each.played, each.skipped, each.favourites])
        met = met[met >= 0]
        own[met] = PLAYED + (1 - PLAYED) * each.songs[met].clip(min=0.01)
        np.maximum(familiar, own, out=familiar)
    return familiar


def _pool(
    draft: Draft, space: Space, course: Course, familiar: Floats, new_artists: Ints, count: int
) -> Ints:
    """Favourites near the start, known artists half way, and new artists near the end."""
    stage, audience = draft.stage, draft.audience
    fond = np.max([each.artists for each in audience.members], axis=0)
    theirs = stage.repertoire.tracks_by(best(fond, min(_ARTISTS, int(np.sum(fond > 0)))))
    new = stage.repertoire.tracks_by(distinct(stage.repertoire.artists(new_artists)))
    new = new[(familiar[new] == 0) & draft.free(new)]
    new = new[rank_in_run(stage.artists[new]) < _SONGS_AN_ARTIST]
    if len(distinct(stage.artists[new])) < count:  # a long list, or a narrow filter
        new = np.concatenate([new, stage.base.hits[0], stage.base.songs.signature_tracks])
    parts, size = [], NEARBY + count
    for songs, point in (
        (audience.favourites(), course.start),
        (theirs[familiar[theirs] < PLAYED], (course.start + course.end) / 2),
        (new[familiar[new] == 0], course.end),
    ):
        songs = songs[(stage.base.on_map[songs] >= 0) & draft.free(songs)]
        parts.append(space.nearest(point, 2 * size, songs))
    pool = distinct(np.concatenate(parts))
    return pool if len(pool) else space.nearest(course.start, size, draft.roomiest(space.songs))
