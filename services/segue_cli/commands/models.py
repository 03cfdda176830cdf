"""Commands that list, switch and carry models."""

import asyncio
from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from segue.settings import Settings
from segue_cli import tables
from segue_cli.commands.options import AsJson
from segue_cli.terminal import notices, show

app = Typer()
model = Typer(help="The models that are kept, and the one that serves.", no_args_is_help=True)
app.add_typer(model, name="model")
File = Annotated[Path, Argument(metavar="FILE")]


@model.command("list")
def list_(as_json: AsJson = False) -> None:
    """Show the models that are kept, with their scores."""
    from segue_cli.models import list_models

    show(asyncio.run(list_models(Settings.load())), tables.models, as_json)


@model.command()
def use(
    name: Annotated[str, Argument(help="As in `segue model list`.")], as_json: AsJson = False
) -> None:
    """Let a kept model serve, and wait until it does."""
    from segue_cli.training import use_model

    show(asyncio.run(use_model(Settings.load(), name)), tables.trained, as_json)


@model.command("export")
def export(path: File) -> None:
    """Write the part of the serving model that holds no listener's data."""
    from segue_cli.models import export_model

    notices.print(f"Wrote model {asyncio.run(export_model(Settings.load(), path))} to {path}.")


@model.command("import")
def import_(path: File, as_json: AsJson = False) -> None:
    """Serve a model that another instance exported."""
    from segue_cli.models import import_model

    show(asyncio.run(import_model(Settings.load(), path)), tables.trained, as_json)
