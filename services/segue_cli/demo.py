"""`segue demo`: the whole pipeline, in an instance of its own."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from segue.client import Client
from segue.contracts.replies import History, Recommendations
from segue.errors import OffTheMap
from segue.formats.listens import Options, read_listens
from segue.settings import Settings
from segue.simulation.listeners import simulate
from segue_cli import tables
from segue_cli.importing import import_files
from segue_cli.pages import write_report
from segue_cli.runtime import lifecycle
from segue_cli.runtime.ports import LOOPBACK
from segue_cli.terminal import notices, printable, results, show
from segue_cli.training import train_now
from segue_cli.users import add_user

_LISTENERS_TO_TRY = 40
_WEEKS_TO_SHOW = 10


def run_demo(settings: Settings, paths: Sequence[Path], serve: bool) -> None:
    """It ends with a link to a listener's page: served until Ctrl-C, or else saved as a file."""
    with TemporaryDirectory(prefix="segue-demo-") as folder:
        for path in paths:
            next(read_listens(path, Options()), None)
        if not paths:
            results.print(
                "These listeners and artists are simulated. For real ones: make demo DATA=path"
            )
            paths = [Path(folder, "simulated.parquet")]
            simulate().listens.write_parquet(paths[0])
        # Never the user's own servers or models, whatever the environment says.
        apart = dict.fromkeys(["kafka_servers", "redis_url", "models_url", "port", "http_port"])
        apart |= {"http_host": LOOPBACK, "public_url": None}
        settings = settings.model_copy(update={"home": Path(folder), "auto_train": False, **apart})
        with lifecycle.stopping(settings):
            lifecycle.start(settings)
            user = asyncio.run(_tour(settings, paths))
            link = asyncio.run((_served_page if serve else _saved_page)(settings, user))
            results.print(f"\nThe page of {printable(user)}", style="bold")
            results.print(link, soft_wrap=True)
            if serve:
                notices.print("Open it in a browser. Press Ctrl-C to end the demo.")
                lifecycle.attend(settings)


async def _tour(settings: Settings, paths: Sequence[Path]) -> str:
    """Returns the listener whom it showed."""
    report = await import_files(settings, paths, Options())
    show(report, tables.imported)
    show(await train_now(settings), tables.trained)

    tried: list[tuple[History, Recommendations]] = []
    async with Client(settings) as segue:
        for user, _ in report.users.most_common(_LISTENERS_TO_TRY):
            with suppress(OffTheMap):
                tried.append((await segue.history(user), await segue.recommend(user, count=10)))
    if not tried:
        raise OffTheMap("The most active listeners play nothing that is on the map.")
    past, future = max(tried, key=lambda each: _interest(*each))

    results.print(f"\nThe past of {printable(past.user)}", style="bold")
    show(past, lambda reply: tables.history(reply, every=-(-len(reply.weeks) // _WEEKS_TO_SHOW)))
    results.print("\nWhere similar listeners went, and what to play next", style="bold")
    show(future, tables.recommendations)
    return past.user


async def _served_page(settings: Settings, user: str) -> str | None:
    return (await add_user(settings, user, operator=False)).page


async def _saved_page(settings: Settings, user: str) -> str | None:
    """Outside the demo's folder, so that it outlasts the instance."""
    with NamedTemporaryFile(prefix="segue-demo-", suffix=".html", delete=False) as file:
        async with Client(settings) as segue:
            await write_report(segue, user, Path(file.name))
    return Path(file.name).as_uri()


def _interest(past: History, future: Recommendations) -> tuple[bool, float]:
    """The demo shows a listener who has moved, and has somewhere to go."""
    return future.heading.followed, past.transition.ratio if past.transition else 0
