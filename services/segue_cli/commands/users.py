"""Commands for listeners' tokens and for their own data."""

import asyncio
from pathlib import Path
from typing import Annotated

from pydantic import ValidationError
from typer import Argument, BadParameter, Option, Typer

from segue.contracts.fields import NAME, UNIX_TIME, explain
from segue.settings import Settings
from segue_cli import user_reports
from segue_cli.commands.options import AsJson, seconds
from segue_cli.terminal import notices, printable, show

app = Typer()
user = Typer(help="Listeners' tokens, and their own data.", no_args_is_help=True)
app.add_typer(user, name="user")


def _name(text: str) -> str:
    """By the rules of a scrobble, so that a token and its listens have one name."""
    try:
        return NAME.validate_python(text)
    except ValidationError as error:
        raise BadParameter(explain(error)) from None


def _time(text: str) -> int:
    try:
        return UNIX_TIME.validate_python(text if text.isdigit() else seconds(text))
    except ValidationError as error:
        raise BadParameter(explain(error)) from None


User = Annotated[str, Argument(help="The listener.", metavar="NAME", callback=_name)]


@user.command()
def add(
    name: User,
    operator: Annotated[
        bool, Option("--operator", help="The token reaches all listeners, and training.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Give a listener a token for the gateway. It is shown only once."""
    from segue_cli.users import add_user

    show(asyncio.run(add_user(Settings.load(), name, operator)), user_reports.issued, as_json)


@user.command("list")
def list_(as_json: AsJson = False) -> None:
    """Show everybody who has listens or a token."""
    from segue_cli.users import list_users

    show(asyncio.run(list_users(Settings.load())), user_reports.users, as_json)


@user.command()
def rotate_token(name: User, as_json: AsJson = False) -> None:
    """Replace a token. The old one, and every session opened with it, stops working."""
    from segue_cli.users import replace_token

    show(asyncio.run(replace_token(Settings.load(), name)), user_reports.issued, as_json)


@user.command()
def export(
    name: User,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .zip also gets feedback and playlists.")
    ] = None,
) -> None:
    """Write a listener's listens as ListenBrainz's JSON Lines, or all their data as a ZIP file."""
    from segue_cli.users import export_user

    asyncio.run(export_user(Settings.load(), name, output))


@user.command()
def delete_listen(
    name: User,
    time: Annotated[
        int, Argument(parser=_time, metavar="TIME", help="Its start, as Unix seconds or a date.")
    ],
    artist: Annotated[str | None, Option(help="Where several began in that second.")] = None,
    track: Annotated[str | None, Option(help="The same.")] = None,
) -> None:
    """Delete one listen."""
    from segue_cli.users import delete_one

    gone = asyncio.run(delete_one(Settings.load(), name, time, artist, track))
    notices.print(printable(f'Deleted the listen of "{gone.track}" by "{gone.artist}".'))


@user.command()
def erase(name: User, as_json: AsJson = False) -> None:
    """Erase a listener's listens, feedback, playlists and token. This cannot be undone."""
    from segue_cli.users import erase_user

    show(asyncio.run(erase_user(Settings.load(), name)), user_reports.erased, as_json)
