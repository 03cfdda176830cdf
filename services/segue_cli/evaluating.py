"""`segue evaluate`: files in, measures out. It needs no server."""

import time
from collections.abc import Sequence
from pathlib import Path

from segue.contracts.playlists import SavePlaylist
from segue.errors import SegueError
from segue.evaluation.discovery import plots as discovery_plots
from segue.evaluation.listens import Evaluation
from segue.evaluation.thesis import plots as thesis_plots
from segue.formats.listens import Options, read_listens
from segue.formats.playlists.files import holds_playlists, read_playlists
from segue.history.intake import Intake
from segue.training.corpus import Corpus
from segue_cli.terminal import notices, working


def read_corpus(paths: Sequence[Path], options: Options) -> Corpus:
    intake, skipped = Intake(), 0
    for path in paths:
        with working(f"Reading {path.name}") as progress:
            for part in read_listens(path, options):
                for _, value in part.records:
                    intake.read_grouped(value, time.time_ns() // 1_000_000)
                skipped += len(part.rejected)
                progress(part.progress)
    if skipped:
        notices.print(f"Skipped {skipped:,} rows that `segue import` would skip too.")
    arrivals = intake.arrivals()
    corpus = Corpus.of(arrivals.listens, arrivals.spellings)
    if not len(corpus):
        raise SegueError("These files hold no play.")
    return corpus


def read_sequences(paths: Sequence[Path]) -> list[SavePlaylist] | None:
    """None where the files are histories."""
    if not (found := list(filter(holds_playlists, paths))):
        return None
    if len(found) < len(paths):
        raise SegueError(f"{found[0]} holds playlists. Evaluate those apart from histories.")
    files = [read_playlists(path) for path in dict.fromkeys(paths)]
    if skipped := sum(len(file.rejected) for file in files):
        notices.print(f"Skipped {skipped:,} entries that name no song.")
    return [playlist for file in files for playlist in file.playlists]


def save_plots(report: Evaluation, folder: Path) -> None:
    figures = discovery_plots.figures(report.discovery) | thesis_plots.figures(report.thesis)
    for name, figure in figures.items():
        figure.savefig(folder / f"{name}.png", dpi=120)
    notices.print(f"Wrote {len(figures)} plots to {folder}.")
