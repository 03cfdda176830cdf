"""The commands and their options. Each imports its work late, so that the others start fast."""

from importlib.metadata import version
from typing import Annotated

from typer import Exit, Option, Typer

from segue_cli.commands import (
    answers,
    catalogue,
    data,
    evaluation,
    feedback,
    instance,
    models,
    operations,
    playlists,
    programmes,
    users,
)

app = Typer(
    help="Segue learns how tastes move, and recommends music that a listener has never played.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for topic in (
    instance,
    data,
    users,
    answers,
    playlists,
    programmes,
    feedback,
    catalogue,
    models,
    operations,
    evaluation,
):
    app.add_typer(topic.app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"segue {version('segue')}")
        raise Exit


@app.callback()
def _options(
    _: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass
