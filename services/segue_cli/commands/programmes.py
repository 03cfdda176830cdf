"""Commands that save, list and delete programmes."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import ValidationError
from typer import Argument, Option, Typer

from segue.contracts.fields import explain
from segue.contracts.playlists import DeletePlaylist, Entry, SavedProgrammes, SavePlaylist
from segue.errors import SegueError
from segue.settings import Settings
from segue_cli import tables
from segue_cli.commands.asking import ask
from segue_cli.commands.options import AsJson
from segue_cli.terminal import notices, printable, show

if TYPE_CHECKING:
    from segue.client import Client

app = Typer()
programme = Typer(help="Saved playlists, which Smart Radio plays whole.", no_args_is_help=True)
app.add_typer(programme, name="programme")
Owner = Annotated[str | None, Option("--user", help="The owner. Without one, the operator.")]
Shared = Annotated[bool, Option("--shared", help="Let other listeners hear the programme.")]


@programme.command()
def save(
    title: str,
    path: Annotated[Path, Argument(help="A file that holds one playlist.")],
    user: Owner = None,
    shared: Shared = False,
) -> None:
    """Save a file's playlist, in place of any of the owner's with that title."""
    from segue_cli.playlist_import import read_one

    save_programme(title, asyncio.run(read_one(Settings.load(), path)), user, shared)


@programme.command("list")
def list_(user: Owner = None, as_json: AsJson = False) -> None:
    """Show what a listener or the operator has saved."""
    show(ask(lambda segue: _all(segue, user)), tables.programmes, as_json)


@programme.command()
def delete(title: str, user: Owner = None) -> None:
    """Delete a programme. The radio stops playing it at once."""

    async def send(segue: "Client") -> None:
        if title.strip() not in {each.title for each in (await _all(segue, user)).items}:
            raise SegueError(
                f'{user or "The operator"} has no programme "{title}". See `segue programme list`.'
            )
        await segue.edit(DeletePlaylist(user=user, title=title), wait=True)

    ask(send)
    notices.print(printable(f'Deleted "{title}".'))


def save_programme(title: str, entries: list[Entry], user: str | None, shared: bool) -> None:
    try:
        edit = SavePlaylist(user=user, title=title, entries=entries, shared=shared)
    except ValidationError as error:
        raise SegueError(explain(error)) from None
    ask(lambda segue: segue.edit(edit, wait=True))
    notices.print(printable(f'Saved "{edit.title}". It counts from the next training.'))


async def _all(segue: "Client", user: str | None) -> SavedProgrammes:
    found = page = await segue.programmes(user)
    while page.items and len(found.items) < page.total:
        page = await segue.programmes(user, offset=len(found.items))
        found.items += page.items
    return found
