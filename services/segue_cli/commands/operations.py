"""Commands for operators: topics, dead letters, backups and replays."""

import asyncio
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from segue.settings import Settings
from segue_cli.commands.options import AsJson
from segue_cli.terminal import show

app = Typer()
letters = Typer()
app.add_typer(letters, name="dead-letters")
File = Annotated[Path, Argument(metavar="FILE")]
Reason = Annotated[str | None, Option(help="Only letters with this reason.")]


@app.command()
def topics(as_json: AsJson = False) -> None:
    """Print the topics, settings and permissions that Kafka still has to be given."""
    from segue_cli.topics import as_script, read_wishes

    wishes = asyncio.run(read_wishes(Settings.load()))
    print(wishes.model_dump_json() if as_json else "\n".join(as_script(wishes)))


@letters.callback(invoke_without_command=True)
def list_letters(
    context: Context,
    reason: Reason = None,
    count: Annotated[int, Option("-n", min=0, help="How many of the newest to list.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List the records that were set aside, or replay them."""
    from segue_cli import dead_letters

    if context.invoked_subcommand is None:
        found = asyncio.run(dead_letters.list_letters(Settings.load(), reason, count))
        show(found, dead_letters.tell_letters, as_json)
    elif reason or as_json:
        context.fail(f"Put the options after `{context.invoked_subcommand}`.")


@letters.command("replay")
def replay_letters(
    mended: Annotated[
        Path | None, Argument(metavar="[FILE]", help="A list from --json, with mended values.")
    ] = None,
    reason: Reason = None,
    as_json: AsJson = False,
) -> None:
    """Send again the scrobbles that are valid by now."""
    from segue_cli import dead_letters

    report = asyncio.run(dead_letters.replay_letters(Settings.load(), reason, mended))
    show(report, dead_letters.tell_replayed, as_json)


@app.command()
def backup(path: File, as_json: AsJson = False) -> None:
    """Write all stored data and the serving model to one file, while the services run."""
    from segue_cli import backups

    show(asyncio.run(backups.back_up(Settings.load(), path)), backups.tell_backup, as_json)


@app.command()
def restore(
    path: File,
    replace: Annotated[bool, Option("--replace", help="Delete what the store holds.")] = False,
    accept_gap: Annotated[
        bool, Option("--accept-gap", help="Even if Kafka lacks what came after it.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Put a backup back, while the services are stopped. They then catch up from Kafka."""
    from segue_cli import backups

    show(
        backups.restore(Settings.load(), path, replace, accept_gap), backups.tell_restored, as_json
    )


@app.command()
def replay(as_json: AsJson = False) -> None:
    """Have the stopped services read again all the listens and edits that Kafka still has."""
    from segue_cli import backups

    show(backups.replay(Settings.load()), backups.tell_rewound, as_json)
