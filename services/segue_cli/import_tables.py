"""What `segue import` and `segue sync` print."""

from segue_cli import tables
from segue_cli.reports import ListensReport


def delivered(report: ListensReport) -> tables.Parts:
    counts, *skipped = tables.imported(report)
    yield counts
    stored = f"Stored {report.stored:,}" if report.stored else "Nothing new was stored"
    yield f"{stored}; {report.duplicates:,} were duplicates." if report.duplicates else f"{stored}."
    yield from skipped
    if report.passed_over:
        yield f"Files that are no history, and were passed over: {report.passed_over:,}."
    yield from report.notes
