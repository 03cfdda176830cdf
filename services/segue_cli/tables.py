"""Each result as text and tables."""

import re
from collections.abc import Sequence

from segue.contracts.edits import DISLIKED, LOVED
from segue.contracts.playlists import Playlist, SavedProgrammes
from segue.contracts.replies import History, Item, Preference, Preferences, Recommendations, Trained
from segue_cli.layout import Parts, grid
from segue_cli.reports import ImportReport, KeptModels, ListensReport, Status


def status(report: Status) -> Parts:
    yield f"Kafka         {report.kafka}"
    yield f"Redis         {_without_password(report.redis)}"
    if report.http:
        yield f"HTTP          {report.http}"
    yield f"Listens       {report.listens:,} of {report.users:,} listeners"
    yield f"Dead letters  {report.dead_letters:,}"
    yield f"Model         {report.model or 'none yet'}"
    if not report.processes:
        yield grid(["Service", ">Lag"], report.lag.items())
        return
    rows = [
        (each.name, each.pid, each.problem or "ready", report.lag.get(each.name), each.metrics)
        for each in report.processes
    ]
    yield grid(["Process", ">PID", "State", ">Lag", "Metrics"], rows)


def _without_password(url: str) -> str:
    """It stands before the host, or in the query."""
    return re.sub(r"(^\w+://[^:/]*:)[^/]*(?=@)|([?&]password=)[^&]*", r"\1\2***", url)


def imported(report: ImportReport) -> Parts:
    yield (
        f"Read {report.read:,} rows: {report.accepted:,} accepted, "
        f"{report.read - report.accepted:,} skipped."
    )
    if report.playlists:
        yield f"Playlists saved: {report.playlists:,}. They count from the next training."
    if report.skipped:
        yield grid(["Skipped as", ">Rows"], report.skipped.items())
        yield from report.examples


def delivered(report: ListensReport) -> Parts:
    """Of `segue import` and `segue sync`."""
    counts, *skipped = imported(report)
    yield counts
    stored = f"Stored {report.stored:,}" if report.stored else "Nothing new was stored"
    yield f"{stored}; {report.duplicates:,} were duplicates." if report.duplicates else f"{stored}."
    yield from skipped
    if report.passed_over:
        yield f"Files that are no history, and were passed over: {report.passed_over:,}."
    yield from report.notes


def trained(reply: Trained) -> Parts:
    if card := reply.card:
        yield (
            f"Model {reply.model} serves: {card.tracks:,} tracks by {card.artists:,} artists, "
            f"learned from {card.listeners:,} listeners. The map holds {card.mapped_share:.2%} "
            f"of their {card.plays:,} plays."
        )
        if audit := card.audit:
            yield (
                f"On its latest cut it scores {audit.model:.3f}, and the trending chart "
                f"{audit.trending:.3f} (discovery NDCG@20, {audit.listeners:,} listeners)."
            )
        if card.ranker == "fixed_blend":
            yield "There was too little history to learn a ranker, so a fixed blend ranks."
    else:
        yield "Playlists serve. For recommendations and journeys, import more listening histories."


def models(report: KeptModels) -> Parts:
    rows = []
    for each in report.models:
        if not (card := each.card):
            rows.append([each.model, "damaged"])
            continue
        state = "serves" if each.serves else card.held_back and f"held back: {card.held_back}"
        made = [f"{card.now:%Y-%m-%d}", f"{card.listeners:,}", f"{card.tracks:,}"]
        kind = card.ranker.replace("_", " ") + ", imported" * card.imported
        scores = [f"{card.audit.model:.3f}", f"{card.audit.trending:.3f}"] if card.audit else []
        rows.append([each.model, state or "", *made, kind, *scores])
    headings = ["Model", "State", "Plays until", ">Listeners", ">Tracks", "Ranker"]
    yield grid([*headings, ">NDCG", ">Chart's"], rows) if rows else "There is no model yet."


def recommendations(reply: Recommendations) -> Parts:
    heading = reply.heading
    coherence = "" if heading.coherence is None else f" (Coherence {heading.coherence:.2f}.)"
    yield heading.summary + coherence
    yield from _songs(reply.items, reply.note)


def playlist(reply: Playlist) -> Parts:
    yield reply.summary
    yield from _songs(reply.items, reply.note)


def programmes(reply: SavedProgrammes) -> Parts:
    answer = ("no", "yes")
    rows = [
        (it.title, it.songs, answer[it.shared], it.since.date(), answer[it.in_case_base])
        for it in reply.items
    ]
    if rows:
        yield grid(["Title", ">Songs", "Shared", "Saved", "In the case base"], rows)
    yield f"Programmes of {reply.user or 'the operator'}: {reply.total:,}."
    if not all(each.in_case_base for each in reply.items):
        yield "A list enters the case base at the next training, unless it is a set."


def _songs(items: Sequence[Item], note: str | None) -> Parts:
    headings = [">#", "Artist", "Track", ">Score", "Why"]
    headings += ["Id"] * any(item.track_id for item in items)
    rows = [
        (place, item.artist, item.track, f"{item.score:.2f}", item.reason, item.track_id)
        for place, item in enumerate(items, 1)
    ]
    yield grid(headings, [row[: len(headings)] for row in rows])
    if note:
        yield note


def preferences(reply: Preferences) -> Parts:
    rows = [(each.artist, each.track, _preference(each), each.since.date()) for each in reply.items]
    if rows:
        yield grid(["Artist", "Track", "Preference", "Since"], rows)
    some = f"{len(rows):,} of " if len(rows) < reply.total else ""
    yield f"{reply.user}: {some}{reply.total:,} preferences, and {reply.shown:,} songs shown."


def _preference(preference: Preference) -> str:
    words = {"block": "blocked", "left_out": "left out of the profile"}.get(preference.kind)
    if stars := preference.stars:
        words = {LOVED: "loved", DISLIKED: "disliked"}.get(stars, f"{stars} stars")
    until = f" until {preference.until:%Y-%m-%d %H:%M} UTC" if preference.until else ""
    return f"{words}{until}{' (name not recognised)' if preference.recognised is False else ''}"


def history(reply: History, every: int = 1) -> Parts:
    rows = [
        (week.start.date(), week.plays, week.deviation and f"{week.deviation:.1f}", week.near)
        for week in reply.weeks[::every]
    ]
    yield grid(["Week of", ">Plays", ">Deviation", "Centroid near"], rows)
    yield f"{reply.user}: {reply.listens:,} listens in {len(reply.weeks):,} weeks."
    if reply.phases:
        phases = [
            (p.first_week.date(), p.last_week.date(), ", ".join(p.near)) for p in reply.phases
        ]
        yield grid(["Phase from", "To the week of", "Near"], phases)
    if move := reply.transition:
        yield (
            f"Between {move.began:%B %Y} and {move.ended:%B %Y} their taste moved from near "
            f"{', '.join(move.origin)} to near {', '.join(move.destination)} "
            f"(ratio {move.ratio:.2f})."
        )
    elif reply.model is None:
        yield "There is no model yet, so no week has a centroid. Run `segue train`."
    else:
        yield "No transition: it takes 52 weeks with a centroid, and some movement."
