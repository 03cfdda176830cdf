"""A listener's portrait: everything that the charts of their page show."""

from collections.abc import Mapping

import numpy as np

from segue.arrays import Bools
from segue.catalogue.spellings import Spelling
from segue.contracts.portrait import DiaryWeek, Move, Portrait, Stretch
from segue.contracts.requests import DEFAULT_REGION, Recommend
from segue.errors import OffTheMap
from segue.history.calendar import monday
from segue.history.plays import charts_of
from segue.ranking.heading import Course
from segue.ranking.listener import Listener
from segue.ranking.profile import build_profile
from segue.ranking.snapshot import Snapshot
from segue.report.diary import Diary
from segue.report.sheet import sheet_of
from segue.report.stream import stream_of
from segue.taste.centroids import Weeks, weekly_centroids
from segue.taste.map import MusicMap
from segue.taste.phases import find_phases
from segue.taste.transitions import MAX_WEEKS, find_transitions


def portray(
    user: str,
    listener: Listener,
    diary: Diary,
    spellings: Mapping[int, Spelling],
    snapshot: Snapshot | None,
) -> Portrait:
    """`listener` is read whole, and `spellings` has the diary's `unnamed`."""
    music_map = snapshot.atlas.map if snapshot else MusicMap.blank()
    names = diary.names(music_map, spellings)
    weeks = weekly_centroids(charts_of(listener.plays), music_map)
    weeks = weeks[weeks.placed]
    phases, found = find_phases(weeks), find_transitions(weeks)
    telling: list[int] = []

    def stretch(first_week: int, last_week: int, preferred: Bools | None = None) -> Stretch:
        first = int(diary.weeks.searchsorted(first_week))
        last = int(diary.weeks.searchsorted(last_week, "right")) - 1
        rows = diary.typical(first, last, preferred)
        telling.extend(rows[:2])
        return Stretch(first=first, last=last, artists=[names[row] for row in rows])

    move = sheet = None
    if len(found):
        # An artist who names one end of the move should also lie at that end.
        offsets = music_map.artist_centres[diary.mapped] - (found.start[0] + found.end[0]) / 2
        side = np.where(diary.mapped >= 0, offsets @ found.vector[0], 0)
        before = stretch(weeks.week[-MAX_WEEKS:][0], found.began[0] - 1, side < 0)
        after = stretch(found.ended[0], weeks.week[-1], side > 0)
        move = Move(before=before, after=after, ratio=round(float(found.ratio[0]), 2))
    stretches = list(map(stretch, phases.first, phases.last))
    if snapshot and len(weeks):
        played = diary.mapped[list(dict.fromkeys([*telling, *range(len(names))]))]
        course = _course(snapshot, listener, user)
        sheet = sheet_of(snapshot, weeks, diary.weeks, played[played >= 0], found, course)
    return Portrait(
        user=user,
        model=snapshot.version if snapshot else None,
        listens=int(listener.listens.sum()),
        artists=diary.everybody,
        weeks=_weeks(diary, names, weeks),
        stream=stream_of(diary, names),
        phases=stretches,
        move=move,
        sheet=sheet,
    )


def _course(snapshot: Snapshot, listener: Listener, user: str) -> Course | None:
    """The one that their recommendations follow. None where they left all their artists out."""
    try:
        profile = build_profile(snapshot, listener, Recommend(user=user))
    except OffTheMap:
        return None
    return Course.of(snapshot, profile, DEFAULT_REGION)


def _weeks(diary: Diary, names: list[str], placed: Weeks) -> list[DiaryWeek]:
    numbers = np.column_stack([placed.deviation, placed.centroid]).astype(float).round(1)
    found = dict(zip(placed.week.tolist(), numbers.tolist(), strict=True))
    return [
        DiaryWeek(
            start=monday(week).date(),
            plays=plays,
            artists=[names[row] for row in rows],
            centroid=found[week][1:] if week in found else None,
            deviation=found[week][0] if week in found else None,
        )
        for week, plays, rows in zip(
            diary.weeks.tolist(), diary.totals.tolist(), diary.leaders, strict=True
        )
    ]
