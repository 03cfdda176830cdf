"""A backup: one ZIP file with a namespace's keys, its model files and a manifest."""

import re
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgpack
from pydantic_core import from_json

from segue.contracts.backups import Checkpoint, Manifest
from segue.errors import Unavailable
from segue.store import dumps
from segue.store.database import Database
from segue.store.files import ModelFiles
from segue.store.format import present_format, require_readable
from segue.store.models import Version
from segue.store.store import Store

_MANIFEST = "manifest.json"
_BUCKET = re.compile(r"redis/\d+-(all|\d+)\.msgpack")
_MODEL_FILE = re.compile(r"models/(v\d{6}/[a-z-]+\.npz)")
_TRIES = 3


async def write_backup(file: IO[bytes], store: Store, checkpoint: Checkpoint) -> Manifest:
    """Of a store in use. A training deletes what is being copied, so it makes this start again."""

    async def trainers_marks() -> tuple[Version, bytes]:
        return await store.models.serving(), await store.spellings.last_sweep()

    for _ in range(_TRIES):
        file.truncate(file.seek(0))
        marks = await trainers_marks()
        try:
            manifest = await _write(file, store, marks[0], checkpoint)
        except Unavailable:
            if marks == await trainers_marks():
                raise
        if marks == await trainers_marks():
            return manifest
    raise Unavailable(f"A training ended during each of {_TRIES} tries. Try again later.")


def read_manifest(backup: ZipFile) -> Manifest:
    """Raises one of what zipfile and pydantic raise."""
    written = from_json(backup.read(_MANIFEST))
    require_readable(written["format"], "The backup")
    return Manifest.model_validate(written)


async def unpack_backup(backup: ZipFile, database: Database, files: ModelFiles) -> None:
    for name in backup.namelist():
        if bucket := _BUCKET.fullmatch(name):
            await dumps.load(database, bucket[1], msgpack.unpackb(backup.read(name)))
        elif model_file := _MODEL_FILE.fullmatch(name):
            with backup.open(name) as source:
                files.copy_in(model_file[1], source)


async def _write(
    file: IO[bytes], store: Store, version: Version, checkpoint: Checkpoint
) -> Manifest:
    totals = await store.histories.totals()
    if version.is_model:
        store.files.check(version)
    manifest = Manifest(
        format=present_format(),
        buckets=store.database.buckets,
        checkpoint=checkpoint,
        listens=totals.listens,
        users=totals.users,
        model=version.model or None,
    )
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as backup:
        backup.writestr(_MANIFEST, manifest.model_dump_json(indent=2))
        async for bucket, keys in dumps.dump(store.database, version):
            if keys:
                name = f"redis/{len(backup.filelist)}-{bucket}.msgpack"
                backup.writestr(name, msgpack.packb(keys))
        for path in store.files.needed_by(version):
            with backup.open(f"models/{path}", "w", force_zip64=True) as target:
                store.files.copy_out(path, target)
    return manifest
