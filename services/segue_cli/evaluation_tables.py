"""The discovery measures as text and tables."""

from segue.evaluation.discovery.report import Character, DiscoveryReport
from segue.evaluation.listens import Evaluation
from segue_cli.layout import Parts, grid, ranged
from segue_cli.playlist_tables import playlist_measures
from segue_cli.thesis_tables import thesis

_CHARACTER = [">Recall@20", ">Coverage", ">Popularity", ">Distance"]


def evaluation(report: Evaluation) -> Parts:
    yield (
        f"Learned from {report.plays_before:,} plays before {report.cut:%Y-%m-%d}. "
        "Scores are NDCG@20, with 95% intervals over listeners."
    )
    if not report.discovery.tuned:
        yield "The data begin too late for an earlier cut, so the baselines are not tuned."
    if (weeks := report.discovery.weeks_of_truth) < 25:
        yield f"The data end {weeks:.0f} weeks after the cut, short of the 26 that the truth takes."
    if report.discovery.ranker == "fixed_blend":
        yield "There is too little history to learn or ablate a ranker, so a fixed blend ranks."
    yield from _comparison(report.discovery)
    yield from _studies(report.discovery)
    yield ""
    yield from thesis(report.thesis)
    yield ""
    if report.playlists:
        yield from playlist_measures(report.playlists)
    else:
        yield "There are too few listening runs to measure playlists on."


def _comparison(report: DiscoveryReport) -> Parts:
    measures = [f">{name.capitalize()}" for name in report.leads]
    rows = [
        [m.name, *(ranged(m.ndcg.get(name), ".3f") for name in report.leads)]
        for m in report.methods
    ]
    leads = report.leads.values()
    rows += [
        ["Best baseline", *(each.best_baseline for each in leads)],
        ["Segue's ratio to it", *(ranged(each.ratio, ".2f") for each in leads)],
        ["Listeners (requests)", *(f"{each.listeners:,} ({each.requests:,})" for each in leads)],
    ]
    yield grid(["Method", *measures], rows)
    yield ""
    described = [[m.name, *_character(m.character)] for m in report.methods if m.character]
    yield grid(["Lists at the cut", *_CHARACTER], described)


def _studies(report: DiscoveryReport) -> Parts:
    yield ""
    rows = [
        [
            f"{each.adventure:g}",
            ranged(each.ndcg, ".3f"),
            *_character(each.character),
            "" if each.alignment is None else f"{each.alignment:.2f}",
        ]
        for each in report.adventure
    ]
    yield grid([">Adventure", ">Discovery", *_CHARACTER, ">Along the heading"], rows)
    if report.ablation:
        yield ""
        measures = [f">{name.capitalize()}" for name in report.ablation[0].change]
        rows = [
            [a.without, *(ranged(c, "+.4f") for c in a.change.values())] for a in report.ablation
        ]
        yield grid(["Change without", *measures], rows)
    if home := report.household:
        yield ""
        yield (
            f"{home.listeners} listeners score {ranged(home.imported, '.3f')} on a model "
            f"imported from the others, and {ranged(home.full, '.3f')} on the full instance."
        )


def _character(lists: Character) -> list[str]:
    return [
        f"{lists.recall:.3f}",
        f"{lists.coverage:.1%}",
        f"{lists.popularity:.0f}",
        f"{lists.distance:.0f}",
    ]
