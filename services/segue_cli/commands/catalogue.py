"""Commands for the operator's tags and library. Each change counts in the next answer."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Typer

from segue.errors import SegueError
from segue.settings import Settings
from segue_cli import tables
from segue_cli.commands.options import AsJson
from segue_cli.reports import ImportReport
from segue_cli.terminal import notices, show

if TYPE_CHECKING:
    from segue.formats.catalogue import Contents
    from segue.store.imports import Part

app = Typer()
tags = Typer(help="Artists' tags, for filters and content-based answers.", no_args_is_help=True)
library = Typer(help="The tracks that you can play.", no_args_is_help=True)
app.add_typer(tags, name="tags")
app.add_typer(library, name="library")
Paths = Annotated[list[Path], Argument(help="Parquet, CSV or JSON Lines files.")]


@tags.command("import")
def import_tags(paths: Paths, as_json: AsJson = False) -> None:
    """Replace all tags with those of these files: artist, tag."""
    from segue.formats.catalogue import read_tags

    _import("tags", read_tags(paths), as_json)


@library.command("import")
def import_library(paths: Paths, as_json: AsJson = False) -> None:
    """Replace the library with the tracks of these files: id, artist, track, album, path."""
    from segue.formats.catalogue import read_library

    _import("library", read_library(paths), as_json)


@tags.command("clear")
def clear_tags() -> None:
    """Remove all tags."""
    asyncio.run(_replace("tags", []))
    notices.print("There are no tags now.")


@library.command("clear")
def clear_library() -> None:
    """Remove the library."""
    asyncio.run(_replace("library", []))
    notices.print("There is no library now.")


def _import(part: "Part", contents: "Contents[Any]", as_json: bool) -> None:
    report = ImportReport(read=contents.accepted, accepted=contents.accepted)
    for path, rejection in contents.rejected:
        report.skip(path, rejection)
    if contents.rows:
        asyncio.run(_replace(part, contents.rows))
    show(report, tables.imported, as_json)
    if not contents.rows:
        raise SegueError("No row could be used, so nothing was replaced.")


async def _replace(part: "Part", rows: list[Any]) -> None:
    from segue.store.store import Store

    async with Store.open(Settings.load()) as store:
        await store.imports.replace(part, rows)
