"""Commands that bring listens in, learn from them, and write out what was learned."""

import asyncio
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from segue.errors import SegueError
from segue.settings import Settings
from segue_cli import tables
from segue_cli.commands.options import AsJson, DateFormat, Timezone
from segue_cli.terminal import notices, show

app = Typer()
export = Typer(help="Write what Segue has learned to a file.", no_args_is_help=True)
app.add_typer(export, name="export")


@app.command("import")
def import_(
    paths: Annotated[
        list[Path], Argument(help="Histories or playlists: files, folders, archives.")
    ],
    user: Annotated[str | None, Option(help="Whose listens or playlists these are.")] = None,
    timezone: Timezone = "UTC",
    date_format: DateFormat = None,
    as_json: AsJson = False,
) -> None:
    """Publish listening histories and playlists, and wait until they are stored."""
    from segue.formats.listens import Options
    from segue_cli.importing import import_files

    report = asyncio.run(import_files(Settings.load(), paths, Options(user, timezone, date_format)))
    show(report, tables.delivered, as_json)
    if not report.accepted:
        raise SegueError("No listen was imported.")


@app.command()
def sync(
    service: Annotated[Literal["lastfm", "listenbrainz"], Argument(help="Which API it speaks.")],
    account: Annotated[str, Argument(help="The user's name there.")],
    url: Annotated[str, Option(help="The address of the API.")],
    user: Annotated[str | None, Option(help="Their name here, if it is another.")] = None,
    full: Annotated[bool, Option("--full", help="Fetch the whole history again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Pull a history from Last.fm or ListenBrainz, from where the last sync stopped.

    The key or token is read from SEGUE_LASTFM_API_KEY or SEGUE_LISTENBRAINZ_TOKEN.
    """
    from segue_cli import syncing

    listener = account if user is None else user
    report = asyncio.run(syncing.sync(Settings.load(), service, url, account, listener, full))
    show(report, tables.delivered, as_json)


@app.command()
def train(as_json: AsJson = False) -> None:
    """Build a model now, and wait until it serves."""
    from segue_cli.training import train_now

    show(asyncio.run(train_now(Settings.load())), tables.trained, as_json)


@export.command("map")
def export_map(path: Annotated[Path, Argument(metavar="FILE.parquet")]) -> None:
    """Write every track's artist, title and coordinates."""
    from segue_cli.exporting import write_map

    notices.print(f"Wrote {asyncio.run(write_map(Settings.load(), path)):,} tracks to {path}.")
