"""The command that measures Segue on files."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from segue.errors import SegueError
from segue_cli.commands.options import AsJson, DateFormat, Timezone, seconds
from segue_cli.terminal import notices, show

app = Typer()


@app.command()
def evaluate(
    paths: Annotated[list[Path], Argument(help="Histories or playlists, as for `segue import`.")],
    cut: Annotated[
        int | None,
        Option(parser=seconds, metavar="DATE", help="By default, 26 weeks before the data end."),
    ] = None,
    ablation: Annotated[
        bool, Option("--ablation", help="Also measure Segue without parts of its evidence.")
    ] = False,
    household: Annotated[
        int, Option(min=0, help="Also measure so many listeners on a model imported from the rest.")
    ] = 0,
    plots: Annotated[Path | None, Option(metavar="FOLDER", help="Where to draw plots.")] = None,
    playlists: Annotated[
        bool, Option("--playlists", help="Measure only playlists, on ten times as many tracks.")
    ] = False,
    timezone: Timezone = "UTC",
    date_format: DateFormat = None,
    as_json: AsJson = False,
) -> None:
    """Learn from the listens before a cut, and score Segue and its rivals on those after it."""
    from segue.evaluation import listens
    from segue.evaluation.playlists.report import evaluate_playlists, evaluate_runs
    from segue.formats.listens import Options
    from segue_cli.evaluating import read_corpus, read_sequences, save_plots
    from segue_cli.evaluation_tables import evaluation
    from segue_cli.playlist_tables import playlist_measures

    sequences = read_sequences(paths)
    if (playlists or sequences is not None) and (ablation or household or plots):
        raise SegueError("The playlist measures have no --ablation, --household or --plots.")
    if sequences is not None:
        if cut is not None:
            raise SegueError("Playlists are held out whole, so they take no --cut.")
        with notices.status("Evaluating"):
            measures = evaluate_playlists(sequences)
        show(measures, playlist_measures, as_json)
        return
    if plots:
        plots.mkdir(parents=True, exist_ok=True)
    corpus = read_corpus(paths, Options(None, timezone, date_format))
    cut = listens.default_cut(corpus) if cut is None else cut
    if playlists:
        with notices.status("Evaluating"):
            measures = evaluate_runs(corpus.before(cut))
        show(measures, playlist_measures, as_json)
        return
    with notices.status("Evaluating") as status:
        report = listens.evaluate(corpus, cut, ablation, household, status.update)
    show(report, evaluation, as_json)
    if plots:
        save_plots(report, plots)
