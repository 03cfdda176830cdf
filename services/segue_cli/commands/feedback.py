"""Commands for a listener's ratings and blocks. Each returns once its edit counts."""

import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from pydantic import ValidationError
from typer import Argument, Option, Typer

from segue.contracts.edits import EDIT
from segue.contracts.fields import explain
from segue.contracts.music import readings
from segue.errors import SegueError
from segue_cli import tables
from segue_cli.commands.asking import ask
from segue_cli.commands.options import AsJson, User, seconds
from segue_cli.terminal import notices, printable, show

if TYPE_CHECKING:
    from segue.client import Client

app = Typer()
Music = Annotated[str | None, Argument(help='"Artist - Title", or an artist.')]
ArtistName = Annotated[str, Argument(help="The artist.")]
ExactArtist = Annotated[str | None, Option(help="Instead of MUSIC, where the name has a dash.")]
ExactTrack = Annotated[str | None, Option(help="With --artist, for one song.")]

_CHECK_SECONDS = 5


def _plain(name: str, kind: str, done: str, summary: str) -> None:
    """Adds a command that says nothing but what it is about."""

    @app.command(name, help=summary)
    def command(
        user: User, music: Music = None, artist: ExactArtist = None, track: ExactTrack = None
    ) -> None:
        _send(done, type=kind, user=user, **_named(music, artist, track))


_plain("love", "love", "Loved", "Love a song or an artist: five stars.")
_plain("dislike", "dislike", "Disliked", "Dislike a song or an artist: one star, never offered.")


@app.command()
def rate(
    user: User,
    stars: Annotated[int, Option(help="From 1 to 5.")],
    music: Music = None,
    artist: ExactArtist = None,
    track: ExactTrack = None,
) -> None:
    """Give a song or an artist stars."""
    _send("Rated", type="rate", user=user, stars=stars, **_named(music, artist, track))


_plain("unrate", "clear_rating", "Cleared the rating of", "Take back a love, dislike or rating.")


@app.command()
def block(
    user: User,
    music: Music = None,
    artist: ExactArtist = None,
    track: ExactTrack = None,
    until: Annotated[
        int | None, Option(parser=seconds, metavar="DATE", help="When the block ends.")
    ] = None,
) -> None:
    """Keep a song or an artist out of all answers."""
    if until is not None and until <= time.time():
        raise SegueError("--until lies in the past.")
    _send("Blocked", type="block", user=user, until=until, **_named(music, artist, track))


_plain("unblock", "unblock", "Unblocked", "End a block.")


@app.command()
def leave_out(user: User, artist: ArtistName) -> None:
    """Let an artist's plays say nothing of the listener's taste."""
    _send("Left out", type="leave_out", user=user, artist=artist)


@app.command()
def put_back(user: User, artist: ArtistName) -> None:
    """Let them count again."""
    _send("Put back", type="put_back", user=user, artist=artist)


@app.command()
def preferences(
    user: User,
    count: Annotated[int, Option("--count", "-n", help="How many, newest first.")] = 1000,
    offset: Annotated[int, Option(help="How many to pass over.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Show the ratings, blocks and left-out artists that hold now."""
    reply = ask(lambda segue: segue.preferences(user, count=count, offset=offset))
    show(reply, tables.preferences, as_json)


def _named(music: str | None, artist: str | None, track: str | None) -> dict[str, str | None]:
    if music is None and artist is not None:
        return {"artist": artist, "track": track}
    if music is None or artist is not None or track is not None:
        raise SegueError('Give either "Artist - Title", an artist, or --artist and --track.')
    # Titles have dashes of their own more often than artists do.
    artist, track = next(iter(readings(music)), (music, None))
    return {"artist": artist, "track": track}


def _send(done: str, **fields: object) -> None:
    try:
        edit = EDIT.validate_python(fields)
    except ValidationError as error:
        raise SegueError(explain(error).removeprefix(f"{fields['type']}.")) from None
    artist, track = getattr(edit, "artist", None), getattr(edit, "track", None)

    async def send(segue: "Client") -> None:
        await segue.edit(edit, wait=True)
        what = f'the song "{track}" by "{artist}"' if track else f'the artist "{artist}"'
        notices.print(printable(f"{done} {what} for {edit.user}."))
        with suppress(SegueError):  # the edit counts, whether or not a recommender runs
            newest = await segue.preferences(str(edit.user), count=1, timeout=_CHECK_SECONDS)
            if any(
                (i.artist, i.track, i.recognised) == (artist, track, False) for i in newest.items
            ):
                notices.print("Neither the map nor the library has that name. Is it spelt right?")

    ask(send)
