"""Commands that start, stop and show an instance."""

import asyncio
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from segue.contracts.topics import SERVICES
from segue.errors import SegueError
from segue.settings import Settings
from segue_cli import tables
from segue_cli.commands.options import AsJson
from segue_cli.terminal import notices, show, working

app = Typer()


@app.command()
def up(
    detach: Annotated[bool, Option("--detach", "-d", help="Return once all is ready.")] = False,
) -> None:
    """Start Kafka, Redis and all services on this machine."""
    from segue_cli.runtime import lifecycle

    settings = Settings.load()
    started = lifecycle.start(settings)
    where = f"Kafka: {settings.kafka}, HTTP: {settings.http}"
    notices.print(f"Segue is {'' if started else 'already '}ready. {where}")
    if not started:
        notices.print("It keeps the settings that it started with, until `segue down`.")
    elif not detach:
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


@app.command()
def demo(
    paths: Annotated[list[Path] | None, Argument(help="Histories; simulated by default.")] = None,
    serve: Annotated[
        bool | None,
        Option(help="Serve the listener's page until Ctrl-C.", show_default="on a terminal"),
    ] = None,
) -> None:
    """Run the whole pipeline once, in an instance that is then thrown away."""
    from segue_cli.demo import run_demo

    run_demo(Settings.load(), paths or [], sys.stdout.isatty() if serve is None else serve)
