"""`segue import`: files to Kafka, and a wait until the listens are in Redis."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from segue.client import Client
from segue.contracts.topics import Topic
from segue.errors import SegueError
from segue.formats.listens import Options, Part, read_listens
from segue.formats.playlists.files import holds_playlists
from segue.settings import Settings
from segue.streams.offsets import Offsets
from segue_cli.playlist_import import send_playlists
from segue_cli.reports import ImportReport
from segue_cli.terminal import working

_SEND_SECONDS = 120


async def import_files(settings: Settings, paths: Sequence[Path], options: Options) -> ImportReport:
    playlists = list(filter(holds_playlists, paths))
    paths = [path for path in paths if path not in playlists]
    # The start of every file is tried first, so that most mistakes are found with nothing sent.
    for path in paths if playlists else paths[1:]:
        next(read_listens(path, options), None)

    report = ImportReport()
    records = await send_playlists(settings, playlists, options.user, report)
    async with Client(settings) as client:
        for path in paths:
            parts = read_listens(path, options)
            with working(f"Sending {path.name}") as progress:
                try:
                    while part := await asyncio.to_thread(next, parts, None):
                        await client.send(Topic.SCROBBLES, part.records, timeout=_SEND_SECONDS)
                        records += len(part.records)
                        _count(report, path, part)
                        progress(part.progress)
                except SegueError as error:
                    if not report.accepted:
                        raise
                    raise SegueError(
                        f"{error} {report.accepted:,} listens were sent before that; importing "
                        "them again does no harm."
                    ) from None
    if records:
        async with Offsets.open(settings) as offsets:
            with working("Storing") as progress:
                await offsets.wait_for("centroids", lambda lag: progress(max(0, 1 - lag / records)))
    return report


def _count(report: ImportReport, path: Path, part: Part) -> None:
    report.read += part.accepted.total()
    report.accepted += part.accepted.total()
    report.users.update(part.accepted)
    for rejection in part.rejected:
        report.skip(path, rejection)
