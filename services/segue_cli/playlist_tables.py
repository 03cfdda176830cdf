"""The playlist measures as tables."""

from segue.evaluation.playlists.report import PlaylistReport
from segue_cli.layout import Parts, grid, ranged


def playlist_measures(report: PlaylistReport) -> Parts:
    yield (
        f"The next track by another artist, on held-out {report.sequences}: {report.questions:,} "
        f"tracks from {report.held_out_sources:,} sources. The case base has "
        f"{report.training_sequences:,} sequences and {report.songs:,} songs."
    )
    ours = report.next_track[0].hit_rate.mean
    rows = [
        (
            row.method,
            ranged(row.hit_rate, ".4f"),
            ranged(row.mrr, ".4f"),
            _ratio(ours, row.hit_rate.mean) if place else None,
        )
        for place, row in enumerate(report.next_track)
    ]
    yield grid(["Method", ">Hit rate@10", ">MRR", ">Segue's hit rate"], rows)

    yield f"Lists generated from {report.seeds:,} seeds."
    ours = report.generated[0].held_out_pairs.mean
    lists = [
        (
            row.method,
            ranged(row.held_out_pairs, ".3f"),
            _ratio(ours, row.held_out_pairs.mean) if place else None,
            f"{row.popularity:.1f}",
            f"{row.artist_repeats:.2f}",
            f"{row.likeness_to_seed:.2f}",
        )
        for place, row in enumerate(report.generated)
    ]
    headings = [">Held-out pairs", ">Segue's pairs", ">Popularity", ">Artist repeats", ">Like seed"]
    yield grid(["Method", *headings], lists)


def _ratio(ours: float, theirs: float) -> str | None:
    return f"{ours / theirs:.2f} times" if theirs else None
