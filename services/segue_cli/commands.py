"""The commands and their options. Each imports its work late, so that the others start fast."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Argument, Option, Typer

from segue.contracts.topics import SERVICES
from segue.errors import SegueError
from segue.settings import Settings
from segue_cli import tables
from segue_cli.terminal import notices, show, working

if TYPE_CHECKING:
    from segue.client import Client

T = TypeVar("T")
AsJson = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]

app = Typer(
    help="Segue learns how tastes move, and recommends music that a listener has never played.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
export = Typer(help="Write what Segue has learned to a file.", no_args_is_help=True)
app.add_typer(export, name="export")


@app.command()
def up(
    detach: Annotated[bool, Option("--detach", "-d", help="Return once all is ready.")] = False,
) -> None:
    """Start Kafka, Redis and all services on this machine."""
    from segue_cli.runtime import lifecycle

    settings = Settings.load()
    started = lifecycle.start(settings)
    notices.print(f"Segue is {'' if started else 'already '}ready. Kafka: {settings.kafka}")
    if started and not detach:
        notices.print("Press Ctrl-C to stop it.")
        lifecycle.attend(settings)


@app.command()
def down() -> None:
    """Stop what `segue up` started. The data stays."""
    from segue_cli.runtime import lifecycle

    notices.print(
        "Segue has stopped." if lifecycle.stop(Settings.load()) else "Segue is not running."
    )


@app.command()
def run(service: Annotated[str, Argument(help=", ".join(SERVICES))]) -> None:
    """Run one service in the foreground."""
    if service not in SERVICES:
        raise SegueError(f"There is no service {service!r}. Choose from {', '.join(SERVICES)}.")
    from segue.streams.service import run

    run(service, import_module(f"segue_{service}.main").main, Settings.load())


@app.command()
def status(
    wait: Annotated[bool, Option("--wait", help="First let every service catch up.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what is stored and what is running."""
    from segue_cli.status import catch_up, read_status

    settings = Settings.load()
    if wait:
        with working("Waiting for the services to catch up"):
            asyncio.run(catch_up(settings))
    show(asyncio.run(read_status(settings)), tables.status, as_json)


@app.command("import")
def import_(
    paths: Annotated[list[Path], Argument(help="Parquet, CSV, JSON Lines or Last.fm 1K files.")],
    user: Annotated[str | None, Option(help="Whose listens these are.")] = None,
    timezone: Annotated[str, Option(help="The zone of times that name none.")] = "UTC",
    date_format: Annotated[str | None, Option(help="Such as '%d/%m/%Y %H:%M'.")] = None,
    as_json: AsJson = False,
) -> None:
    """Publish listening histories, and wait until they are stored."""
    from segue.formats.listens import Options
    from segue_cli.importing import import_files

    report = asyncio.run(import_files(Settings.load(), paths, Options(user, timezone, date_format)))
    show(report, tables.imported, as_json)
    if not report.accepted:
        raise SegueError("No listen was imported.")


@app.command()
def train(as_json: AsJson = False) -> None:
    """Build a model now, and wait until it serves."""
    from segue_cli.training import train_now

    show(asyncio.run(train_now(Settings.load())), tables.trained, as_json)


@app.command()
def recommend(
    user: Annotated[str | None, Argument(help="The listener.")] = None,
    like: Annotated[
        list[str] | None, Option(help='Start from a song, "Artist - Title". Can be repeated.')
    ] = None,
    count: Annotated[int, Option("--count", "-n", help="How many songs.")] = 20,
    strategy: Annotated[str, Option(help="How to choose them.")] = "transition",
    as_json: AsJson = False,
) -> None:
    """Recommend songs by artists whom the listener has never played."""
    if user is None and not like:
        raise SegueError('Name a listener, or some songs with --like "Artist - Title".')
    reply = _ask(
        lambda segue: segue.recommend(user, like=like or [], count=count, strategy=strategy)
    )
    show(reply, tables.recommendations, as_json)


@app.command()
def history(user: Annotated[str, Argument(help="The listener.")], as_json: AsJson = False) -> None:
    """Show a listener's weeks on the map, and how their taste moved."""
    show(_ask(lambda segue: segue.history(user)), tables.history, as_json)


@export.command("map")
def export_map(path: Annotated[Path, Argument(metavar="FILE.parquet")]) -> None:
    """Write every track's artist, title and coordinates."""
    from segue_cli.exporting import write_map

    notices.print(f"Wrote {asyncio.run(write_map(Settings.load(), path)):,} tracks to {path}.")


@app.command()
def demo(
    paths: Annotated[list[Path] | None, Argument(help="Histories; simulated by default.")] = None,
) -> None:
    """Run the whole pipeline once, in an instance that is then thrown away."""
    from segue_cli.demo import run_demo

    run_demo(Settings.load(), paths or [])


def _ask(question: "Callable[[Client], Awaitable[T]]") -> T:
    from segue.client import Client

    async def ask() -> T:
        async with Client() as segue:
            return await question(segue)

    return asyncio.run(ask())
