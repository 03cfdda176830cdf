"""`segue backup`, `segue restore` and `segue replay`."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from pydantic import BaseModel

from segue.contracts.backups import Manifest
from segue.errors import SegueError
from segue.settings import Settings
from segue.store import dumps
from segue.store.backups import read_manifest, unpack_backup, write_backup
from segue.store.database import Database
from segue.store.files import DAMAGE, ModelFiles
from segue.store.store import Store
from segue.streams.offsets import Offsets
from segue.streams.rewinding import Rewind, checkpoint, require_stopped, rewind, way_back
from segue_cli.files import private_file
from segue_cli.runtime.lifecycle import servers_alone
from segue_cli.terminal import working


class Rewound(BaseModel):
    records: int


class Restored(Rewound):
    backup: Manifest
    continues: bool
    expired: int


async def back_up(settings: Settings, path: Path) -> Manifest:
    async with Store.open(settings) as store, Offsets.open(settings) as offsets:
        with working("Backing up"), private_file(path) as file:
            if await offsets.lag("centroids") and await offsets.is_running("centroids"):
                await offsets.wait_for("centroids")
            return await write_backup(file, store, await checkpoint(offsets))


def restore(settings: Settings, path: Path, replace: bool, accept_gap: bool) -> Restored:
    """Touches nothing until the file, the store and Kafka have all been checked."""

    async def put_back(backup: ZipFile, manifest: Manifest) -> Rewind:
        async with Database.open(settings) as database, Offsets.open(settings) as offsets:
            await require_stopped(offsets)
            if not replace and await dumps.is_in_use(database):
                raise SegueError("The store is not empty. `--replace` deletes what it holds.")
            way = await way_back(offsets, manifest.checkpoint)
            if way.expired and not accept_gap:
                raise SegueError(
                    f"Kafka no longer has {way.expired:,} of the records that came after this "
                    "backup. `--accept-gap` restores without those listens, edits and erasures."
                )
            await dumps.begin_restore(database)
            await unpack_backup(backup, database, ModelFiles(settings.models))
            await rewind(offsets, way.places)
            await dumps.finish_restore(database, manifest.format, manifest.buckets)
            return way

    with path.open("rb") as file:
        try:
            manifest = read_manifest(backup := ZipFile(file))
        except (*DAMAGE, TypeError) as error:
            cause = str(error).splitlines()[0].strip("'\"")
            raise SegueError(f"{path} is not a whole file from `segue backup` ({cause}).") from None
        with servers_alone(settings), working("Restoring"):
            _, records, expired, continues = asyncio.run(put_back(backup, manifest))
    return Restored(backup=manifest, records=records, expired=expired, continues=continues)


def replay(settings: Settings) -> Rewound:
    async def set_back() -> Rewound:
        async with Offsets.open(settings) as offsets:
            await require_stopped(offsets)
            way = await way_back(offsets)
            await rewind(offsets, way.places)
            return Rewound(records=way.records)

    with servers_alone(settings):
        return asyncio.run(set_back())


def tell_backup(manifest: Manifest) -> Iterator[str]:
    yield (
        f"The backup of {manifest.checkpoint.time:%Y-%m-%d %H:%M} UTC holds {manifest.listens:,} "
        f"listens of {manifest.users:,} listeners, and "
        f"{f'model {manifest.model}' if manifest.model else 'no model'}."
    )


def tell_rewound(rewound: Rewound) -> Iterator[str]:
    yield f"Start the services now. They will read {rewound.records:,} records from Kafka."


def tell_restored(restored: Restored) -> Iterator[str]:
    yield from tell_backup(restored.backup)
    if not restored.continues:
        yield "It was made from other topics, so what they took after it is not here."
    if restored.expired:
        yield f"{restored.expired:,} records that came after it had expired, and are lost."
    yield from tell_rewound(restored)
