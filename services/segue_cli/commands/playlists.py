"""The command that makes a playlist."""

import re
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Option, Typer

from segue.contracts.playlists import Entry, Method
from segue.errors import SegueError
from segue_cli import tables
from segue_cli.commands.asking import ask
from segue_cli.commands.options import AsJson, HistoryDays, HistoryUntil, Library, NotShownDays
from segue_cli.commands.programmes import Shared, save_programme
from segue_cli.terminal import notices, show

app = Typer()
_MUSIC = '"Artist - Title" or an artist'
_RULES = '"tag is indie", "play_count > 5" or "last_played not_within_days 90"'
_RULE = re.compile(r"\s*([a-z_]+)\b\s*([<>!=]+|[a-z_]+\b)\s*(.+?)\s*")
_SELECT = "smart: best, most_played, least_played, latest or longest_ago."


@app.command()
def playlist(
    seed: Annotated[str | None, Option(help=f"Start from {_MUSIC}.")] = None,
    to: Annotated[str | None, Option(help=f"End at {_MUSIC}.")] = None,
    user: Annotated[list[str] | None, Option(help="The listener. Repeat it for a group.")] = None,
    count: Annotated[int, Option("--count", "-n", help="How many songs.")] = 20,
    method: Annotated[str | None, Option(help=", ".join(get_args(Method)))] = None,
    popularity_penalty: Annotated[
        float | None, Option(help="From 0, for hits, to 1, for rarities.", show_default="0.5")
    ] = None,
    rule: Annotated[list[str] | None, Option(help=f"Such as {_RULES}. Can be repeated.")] = None,
    match: Annotated[str | None, Option(help="smart: all of the rules, or any.")] = None,
    select: Annotated[str | None, Option(help=_SELECT)] = None,
    novelty: Annotated[float | None, Option(help="radio: 0 to 1, against known songs.")] = None,
    context: Annotated[float | None, Option(help="radio: 0 to 1, for the last songs.")] = None,
    repeat_days: Annotated[int | None, Option(help="radio: how long a programme rests.")] = None,
    exclude: Annotated[list[str] | None, Option(help=f"Leave out {_MUSIC}.")] = None,
    tag: Annotated[list[str] | None, Option(help="Only artists with this tag or mood.")] = None,
    library: Library = "any",
    not_shown_days: NotShownDays = None,
    mark_shown: Annotated[
        bool | None, Option(help="Report this list as shown.", show_default="for radio")
    ] = None,
    history_days: HistoryDays = None,
    history_until: HistoryUntil = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a .m3u, .m3u8, .xspf or .jspf file.")
    ] = None,
    save: Annotated[str | None, Option(metavar="TITLE", help="Save it as a programme.")] = None,
    shared: Shared = False,
    as_json: AsJson = False,
) -> None:
    """Make a playlist: from a seed, between two songs, for listeners, or by rules."""
    users = list(dict.fromkeys(user or []))
    if not (seed or users or rule):
        raise SegueError('Name a song with --seed "Artist - Title", a --user, or a --rule.')
    if save is not None and len(users) > 1:
        raise SegueError("A programme has one owner, so --save takes one --user at most.")
    if shared and save is None:
        raise SegueError("--shared needs --save.")
    if output:
        from segue.formats.playlists.files import check_writable, write_playlist

        check_writable(output)
    options: dict[str, Any] = {
        "to": to,
        "group": users,
        "count": count,
        "method": method,
        "popularity_penalty": popularity_penalty,
        "rules": [_rule(each) for each in rule or []],
        "match": match,
        "select": select,
        "novelty": novelty,
        "context": context,
        "repeat_days": repeat_days,
        "exclude": exclude,
        "tags": tag,
        "library": library,
        "not_shown_days": not_shown_days,
        "history_days": history_days,
        "history_until": history_until,
    }
    given = {name: value for name, value in options.items() if value is not None}
    reply = ask(lambda segue: segue.playlist(seed=seed, mark_shown=mark_shown, **given))
    show(reply, tables.playlist, as_json)
    if not reply.items and (output or save is not None):
        raise SegueError("The list is empty, so it was neither written nor saved.")
    if output:
        write_playlist(output, save or output.stem, reply.items)
        notices.print(f"Wrote {len(reply.items)} songs to {output}.")
        if lacking := sum(not item.path for item in reply.items):
            notices.print(f"The library has no file for {lacking} of them. See --library only.")
    if save is not None:
        entries = [Entry(artist=it.artist, track=it.track, album=it.album) for it in reply.items]
        save_programme(save, entries, next(iter(users), None), shared)


def _rule(text: str) -> dict[str, str | int]:
    if not (found := _RULE.fullmatch(text)):
        raise SegueError(f'"{text}" is no rule. Write one as {_RULES}.')
    field, op, value = found.groups()
    is_number = field != "tag" and re.fullmatch("[0-9]{1,18}", value)
    return {"field": field, "op": op, "value": int(value) if is_number else value}
