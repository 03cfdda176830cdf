"""Commands that ask the recommender."""

from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Argument, Option, Typer

from segue.contracts.requests import DEFAULT_STRATEGY, Strategy
from segue.errors import SegueError
from segue_cli import tables
from segue_cli.commands.asking import ask
from segue_cli.commands.options import (
    AsJson,
    HistoryDays,
    HistoryUntil,
    Library,
    NotShownDays,
    User,
)
from segue_cli.terminal import notices, show

app = Typer()
_MUSIC = '"Artist - Title" or an artist. Can be repeated.'


@app.command()
def recommend(
    user: Annotated[str | None, Argument(help="The listener.")] = None,
    like: Annotated[list[str] | None, Option(help=f"Start from {_MUSIC}")] = None,
    count: Annotated[int, Option("--count", "-n", help="How many songs.")] = 20,
    strategy: Annotated[
        str | None, Option(help=", ".join(get_args(Strategy)), show_default=DEFAULT_STRATEGY)
    ] = None,
    adventure: Annotated[
        float | None, Option(help="From 0 to 1: how far to go the way that similar listeners went.")
    ] = None,
    avoid_holes: Annotated[
        bool, Option("--avoid-holes", help="Keep the end of that way near music.")
    ] = False,
    exclude: Annotated[list[str] | None, Option(help=f"Leave out {_MUSIC}")] = None,
    tag: Annotated[
        list[str] | None, Option(help="Only artists with this tag or mood. Can be repeated.")
    ] = None,
    library: Library = "any",
    not_shown_days: NotShownDays = None,
    mark_shown: Annotated[
        bool, Option("--mark-shown", help="Report this list as shown to the listener.")
    ] = False,
    history_days: HistoryDays = None,
    history_until: HistoryUntil = None,
    fallback: Annotated[
        str | None, Option(help="chart: a chart, where the listener's taste is unknown.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Recommend songs: by default, by artists whom the listener has never played."""
    if user is None and not (like or tag or fallback or strategy == "chart"):
        raise SegueError('Name a listener, or some songs with --like "Artist - Title".')
    if user is None and mark_shown:
        raise SegueError("--mark-shown needs a listener.")
    chosen: dict[str, Any] = {"strategy": strategy} if strategy else {}
    reply = ask(
        lambda segue: segue.recommend(
            user,
            like=like or [],
            mark_shown=mark_shown,
            count=count,
            adventure=adventure,
            avoid_holes=avoid_holes,
            exclude=exclude or [],
            tags=tag or [],
            library=library,
            not_shown_days=not_shown_days,
            history_days=history_days,
            history_until=history_until,
            fallback=fallback,
            **chosen,
        )
    )
    show(reply, tables.recommendations, as_json)


@app.command()
def history(user: User, as_json: AsJson = False) -> None:
    """Show a listener's weeks on the map, and how their taste moved."""
    show(ask(lambda segue: segue.history(user)), tables.history, as_json)


@app.command()
def report(
    user: User,
    output: Annotated[
        Path, Option("--output", "-o", dir_okay=False, help="The HTML file to write.")
    ] = Path("segue-report.html"),
) -> None:
    """Write a listener's page as one file, which holds no token and needs no server."""
    from segue_cli.pages import write_report

    ask(lambda segue: write_report(segue, user, output))
    notices.print(f"Wrote {output}. Open it in a browser.")
