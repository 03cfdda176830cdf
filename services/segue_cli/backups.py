"""`segue backup`, `segue restore` and `segue replay`."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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

_CATCH_UP_SECONDS = 10


class Rewound(BaseModel):
    records: int


class Restored(Rewound):
    backup: Manifest
    continues: bool
    expired: int


async def back_up(settings: Settings, path: Path) -> Manifest:
    async with Store.open(settings) as store, Offsets.open(settings) as offsets:
        if path.exists() and path.stat().st_size:
            with _reading(path) as (_, earlier):
                if earlier.listens > 2 * (await store.histories.totals()).listens:
                    raise SegueError(
                        f"{path} holds {earlier.listens:,} listens, over twice as many as the "
                        "store, which may have lost data. Choose another name."
                    )
        with working("Backing up"), private_file(path) as file:
            # What is not stored by then, a restore takes from Kafka.
            with suppress(TimeoutError):
                await asyncio.wait_for(offsets.wait_for("centroids"), _CATCH_UP_SECONDS)
            return await write_backup(file, store, await checkpoint(offsets))


def restore(settings: Settings, path: Path, replace: bool, accept_gap: bool) -> Restored:
    """Touches nothing until the file, the store and Kafka have all been checked."""

    async def put_back(backup: ZipFile, manifest: Manifest) -> Rewind:
        async with Database.open(settings) as database, Offsets.open(settings) as offsets:
            await require_stopped(offsets)
            if (is_in_use := await dumps.is_in_use(database)) and not replace:
                raise SegueError("The store is not empty. `--replace` deletes what it holds.")
            way = await way_back(offsets, manifest.checkpoint)
            if not accept_gap and (way.expired or (is_in_use and not way.continues)):
                lost = f"{way.expired:,} of the records" if way.expired else "the records"
                raise SegueError(
                    f"Kafka no longer has {lost} that came after this backup. `--accept-gap` "
                    "restores without those listens, edits and erasures."
                )
            await dumps.begin_restore(database)
            await unpack_backup(backup, database, ModelFiles(settings.models))
            await rewind(offsets, way.places)
            await dumps.finish_restore(database, manifest.format, manifest.buckets)
            return way

    with _reading(path, check=True) as found, servers_alone(settings), working("Restoring"):
        _, records, expired, continues = asyncio.run(put_back(*found))
    return Restored(backup=found[1], records=records, expired=expired, continues=continues)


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
        yield "It was made from other topics, so later listens, edits and erasures are not here."
    if restored.expired:
        yield f"{restored.expired:,} records that came after it had expired, and are lost."
    yield from tell_rewound(restored)


@contextmanager
def _reading(path: Path, check: bool = False) -> Iterator[tuple[ZipFile, Manifest]]:
    with path.open("rb") as file:
        try:
            manifest = read_manifest(backup := ZipFile(file))
            if check and (damaged := backup.testzip()):
                raise ValueError(f"{damaged} is damaged")
        except (*DAMAGE, TypeError) as error:
            cause = str(error).partition("\n")[0].strip("'\"")
            raise SegueError(f"{path} is not a whole file from `segue backup` ({cause}).") from None
        yield backup, manifest
