"""`segue import`: files to Kafka, and a wait until the listens are in Redis."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from segue.formats.archives import files_in, is_archive
from segue.formats.faults import naming, shown
from segue.formats.listens import Options, read_listens
from segue.formats.playlists.files import holds_playlists
from segue.settings import Settings
from segue_cli.delivery import Delivery
from segue_cli.playlist_import import send_playlists
from segue_cli.reports import ListensReport
from segue_cli.terminal import working


async def import_files(
    settings: Settings, paths: Sequence[Path], options: Options
) -> ListensReport:
    files = []
    for path in paths:
        with naming(path):
            files += files_in(path)
    playlists = dict.fromkeys(filter(holds_playlists, files))
    paths = [path for path in paths if path not in playlists]
    # The start of every file is tried first, so that most mistakes are found with nothing sent.
    if len(files) > 1 or any(map(is_archive, files)):
        for path in paths:
            with working(f"Checking {shown(Path(path.name))}") as progress:
                for start in read_listens(path, options, playlists, only_starts=True):
                    progress(start.progress)

    async with Delivery.open(settings, "importing them again does no harm") as delivery:
        await send_playlists(delivery, list(playlists), options.user)
        for path in paths:
            parts = read_listens(path, options, playlists)
            with working(f"Sending {shown(Path(path.name))}") as progress:
                part = await asyncio.to_thread(next, parts, None)
                while part:
                    # The next part is read while Kafka writes this one to disk.
                    reading = asyncio.ensure_future(asyncio.to_thread(next, parts, None))
                    await delivery.send(part)
                    progress(part.progress)
                    part = await reading
    return delivery.report
