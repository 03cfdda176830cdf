"""The discovery measures as pictures."""

from matplotlib.figure import Figure

from segue.evaluation.discovery.report import DiscoveryReport

_OWN, _OTHER = "#1f6fb2", "#a8a8a8"


def figures(report: DiscoveryReport) -> dict[str, Figure]:
    return {"discovery": _scores(report), "adventure": _adventure(report)}


def _scores(report: DiscoveryReport) -> Figure:
    figure = Figure(figsize=(13, 4.2), layout="constrained")
    panels = figure.subplots(1, len(report.leads), sharey=True, squeeze=False)[0]
    for panel, measure in zip(panels, report.leads, strict=True):
        for place, method in enumerate(report.methods):
            if score := method.ndcg.get(measure):
                error = [[max(score.mean - score.low, 0)], [max(score.high - score.mean, 0)]]
                colour = _OWN if method.name.startswith("Segue") else _OTHER
                panel.barh(place, score.mean, xerr=error, color=colour)
        panel.set(title=measure.capitalize(), xlabel="NDCG@20, with 95% interval")
    panels[0].set_yticks(range(len(report.methods)), [each.name for each in report.methods])
    panels[0].invert_yaxis()
    return figure


def _adventure(report: DiscoveryReport) -> Figure:
    figure = Figure(figsize=(6, 4.2), layout="constrained")
    panel = figure.subplots()
    points = [(each.character.distance, each.ndcg.mean) for each in report.adventure]
    panel.plot(*zip(*points, strict=True), "o-", color=_OWN)
    for each, point in zip(report.adventure, points, strict=True):
        panel.annotate(f"{each.adventure:g}", point, xytext=(5, 5), textcoords="offset points")
    panel.set(title="Adventure", xlabel="Mean distance from the listener", ylabel="NDCG@20")
    panel.set_ylim(bottom=0)
    return figure
