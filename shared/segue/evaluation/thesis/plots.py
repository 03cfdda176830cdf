"""The thesis's measures as pictures."""

from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from segue.evaluation.intervals import Estimate
from segue.evaluation.thesis.report import AngleRow, AreaRow, Histogram, ThesisReport


def figures(report: ThesisReport) -> dict[str, Figure]:
    """By a name that suits a file. A picture with nothing to show is left out."""
    drawn = {}
    if report.statistics.lengths.counts:
        drawn["transition-lengths"] = _lengths(report.statistics.lengths)
    if any(row.angles for row in report.angles):
        drawn["angles"] = _angles(report.angles)
    if report.areas:
        drawn["cones"] = _cones(report.areas)
    return drawn


def _lengths(lengths: Histogram) -> Figure:
    figure = Figure((6.4, 4), layout="constrained")
    axes = figure.subplots()
    axes.stairs(lengths.counts, lengths.edges, fill=True)
    axes.axvline(lengths.least_long or 0, color="black", ls="--", label="Longer ones are refined")
    axes.set(title="Lengths of transitions (Figure 3.1)", xlabel="Length", ylabel="Transitions")
    axes.legend()
    return figure


def _angles(rows: list[AngleRow]) -> Figure:
    """A row of panels for each variant, and a column for each threshold."""
    panels = [list(group) for _, group in groupby(rows, lambda r: (r.variant, r.min_coherence))]
    figure = Figure((12, 10), layout="constrained")
    variants = len({row.variant for row in rows})
    grid = figure.subplots(variants, len(panels) // variants, sharey=True)
    for axes, panel in zip(grid.flat, panels, strict=True):
        _angle_panel(axes, panel)
    figure.suptitle("Angle to the true transition, with 95% intervals (Tables 3.4 to 3.9)")
    figure.supxlabel("Neighbours, and the share of cases covered")
    figure.supylabel("Mean angle (rad)")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right upper")
    return figure


def _angle_panel(axes: Axes, rows: list[AngleRow]) -> None:
    measured = {place: row.angles for place, row in enumerate(rows) if row.angles}
    places, region = list(measured), [each.region for each in measured.values()]
    axes.plot(places, [each.mean for each in region], "o-", label="Region vector")
    axes.fill_between(places, [e.low for e in region], [e.high for e in region], alpha=0.2)
    cheap = [{name: e.mean for name, e in each.cheap.items()} for each in measured.values()]
    axes.plot(places, [each["centre"] for each in cheap], ":", label="Toward the centre")
    axes.plot(places, [each["everybody"] for each in cheap], "-.", label="One vector for all")
    axes.plot(places, [each["both"] for each in cheap], "--", label="The two together")
    theirs = {i: r.published.region for i, r in enumerate(rows) if r.published}
    known = {place: value for place, value in theirs.items() if value}
    axes.plot(list(known), list(known.values()), "kx", label="The thesis")
    axes.set_xticks(range(len(rows)), [f"{row.neighbours}\n{row.share:.0%}" for row in rows])
    axes.set_title(f"{rows[0].variant}, coherence from {rows[0].min_coherence:g}")


def _cones(rows: list[AreaRow]) -> Figure:
    figure = Figure((2 * len(rows), 7), layout="constrained")
    grid = figure.subplots(2, len(rows) // 2, sharex=True, sharey=True, squeeze=False)
    for axes, row in zip(grid.flat, rows, strict=True):
        _bars(axes, {axis: area.score for axis, area in row.areas.items()})
        height = "height 2r" if row.bounded else "unbounded"
        axes.set_title(f"{row.variant}, {row.neighbours} neighbours, {height}")
    grid[0, 0].invert_yaxis()
    figure.suptitle("Cones by their axis, with 95% intervals (equation 3.2)")
    figure.supxlabel("Songs in the cone that the listener went on to play (%)")
    return figure


def _bars(axes: Axes, values: dict[str, Estimate]) -> None:
    names, estimates = list(values), values.values()
    axes.barh(names, [each.mean for each in estimates])
    axes.hlines(names, [e.low for e in estimates], [e.high for e in estimates], color="black")
