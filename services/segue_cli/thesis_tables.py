"""The thesis's measures as text and tables, each beside the published values."""

from itertools import groupby

from segue.evaluation.thesis import published
from segue.evaluation.thesis.report import (
    AngleRow,
    Angles,
    AreaRow,
    Headline,
    Statistics,
    ThesisReport,
    Trial,
)
from segue_cli.layout import Parts, grid, ranged

_ANGLE_HEADINGS = [">Angle", ">Centre", ">All", ">Both"]


def thesis(report: ThesisReport) -> Parts:
    yield from _statistics(report.statistics)
    if not any(row.angles for row in report.angles):
        yield ""
        yield (
            "There are too few transitions to measure angles. It takes several listeners with "
            "similar tastes and 52 weeks of history each."
        )
        return
    if report.dimensions != published.DIMENSIONS:
        yield ""
        yield f"The map has {report.dimensions} dimensions: angles compare only in ten."
    yield ""
    yield (
        f"Angles are in radians, to {report.controls:,} true transitions. Beside them, on the "
        "same cases: toward the map's centre (Centre), one vector for everybody (All), and the "
        "two fitted together (Both). Ranges are 95% intervals."
    )
    for _, rows in groupby(report.angles, lambda row: (row.variant, row.min_coherence)):
        yield from _angles(list(rows))
    for row in report.areas:
        yield from _areas(row)
    if report.future_work:
        yield from _future_work(report.future_work)
    yield from _headline(report.headline)


def _statistics(statistics: Statistics) -> Parts:
    yield "Table 3.1: listeners and transitions"
    counts = [(c.name, f"{c.value:,}", f"{c.published:,}") for c in statistics.counts]
    yield grid(["Number", ">Segue", ">Thesis"], counts)
    yield ""
    yield "Tables 3.2 and 3.3: mean distances"
    rows = [(d.name, ranged(d.value, ".1f"), f"{d.published:.1f}") for d in statistics.distances]
    yield grid(["Distance", ">Segue", ">Thesis"], rows)


def _angles(rows: list[AngleRow]) -> Parts:
    first = rows[0]
    title = f"Table {first.published.table}" if first.published else "Not in the thesis"
    yield ""
    yield f"{title}: {first.variant}, coherence from {first.min_coherence:g}"
    if first.published:
        yield "(In brackets: the thesis. Single: the mean angle to each neighbour.)"
    cells = []
    for row in rows:
        share = f"{row.share:.0%}"
        single = _number(row.individual.mean if row.individual else None)
        region, *cheap = _angle_cells(row.angles)
        if theirs := row.published:
            share += f" ({theirs.share:.0%})"
            single += f" ({_number(theirs.individual)})"
            region += f" ({_number(theirs.region)})"
        cells.append((row.neighbours, share, single, region, *cheap))
    yield grid([">k", ">Cases", ">Single", *_ANGLE_HEADINGS], cells)


def _areas(row: AreaRow) -> Parts:
    cones = "cones" if row.bounded else "unbounded cones"
    yield ""
    yield f"Balls and {cones}: {row.variant}, {row.neighbours} neighbours, {row.cases:,} cases"
    cells = [
        (
            axis,
            f"{area.ball_share.mean:.1f}%",
            f"{area.cone_share.mean:.1f}%",
            f"{area.own_songs:,.0f} / {area.all_songs:,.0f}",
            ranged(area.score),
            _number(area.published_score),
        )
        for axis, area in row.areas.items()
    ]
    headings = ["Axis", ">In ball", ">In cone", ">Own / all", ">Score (3.2)", ">Examples"]
    yield grid(headings, cells)
    yield f"Region over centre: {ranged(row.ratio)}, on {row.ratio_cases:,} cases."
    if row.published_ratio:
        yield (
            f"Table 3.12 has {row.published_ratio:.2f}, and a control score of "
            f"{row.published_control_score:.2f}. Examples: the mean of the thesis's ten."
        )


def _future_work(trials: list[Trial]) -> Parts:
    yield ""
    yield f"The thesis's future work, on {trials[0].cases:,} cases"
    rows = [(each.name, *_angle_cells(each.angles)) for each in trials]
    yield grid(["Method", *_ANGLE_HEADINGS], rows)
    changes = [
        (
            t.name,
            ranged(t.angle_change, "+.2f"),
            f"{t.played.mean:.1f}%",
            ranged(t.played_change, "+.1f"),
        )
        for t in trials
    ]
    yield "Played: of the songs nearest the end point, those that the listener went on to play."
    yield grid(["Method", ">Change in angle", ">Played", ">Change in played"], changes)


def _headline(headline: Headline) -> Parts:
    row = headline.served
    yield ""
    yield f"The region vector that serves: {row.variant}, {row.neighbours} neighbours"
    cells = (f"{row.share:.0%}", *_angle_cells(row.angles, ".3f"))
    yield grid([">Cases", *_ANGLE_HEADINGS], [cells])
    if row.angles:
        yield (
            f"It {'reaches' if headline.reaches_thesis else 'misses'} the thesis's "
            f"{published.BEST_ANGLE} on {published.BEST_SHARE:.0%} of cases, and is "
            f"{'' if headline.beats_cheap else 'not '}below all three cheap explanations. "
            f"Its lead over Both is {ranged(row.angles.lead, '+.3f')}."
        )


def _angle_cells(angles: Angles | None, style: str = ".2f") -> list[str]:
    if angles is None:
        return ["-"] * len(_ANGLE_HEADINGS)
    return [ranged(angles.region, style), *(f"{e.mean:{style}}" for e in angles.cheap.values())]


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
