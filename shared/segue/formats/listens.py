"""A file, folder or archive of listens, recognised by content, as records for Kafka."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from pydantic_core import from_json

from segue.errors import SegueError
from segue.formats.archives import files_in, members
from segue.formats.faults import Unrecognised, naming, shown
from segue.formats.histories import LISTENS, history_in
from segue.formats.loose import at
from segue.formats.members import Member
from segue.formats.parts import Part
from segue.formats.times import TimeReader

_WORKBOOK = re.compile(r"/(xl/workbook\.xml|META-INF/manifest\.xml)$")


@dataclass(frozen=True)
class Options:
    user: str | None = None
    timezone: str = "UTC"  # of times that name none
    date_format: str | None = None


def read_listens(
    path: Path, options: Options, but: Collection[Path] = (), only_starts: bool = False
) -> Iterator[Part]:
    """Raises SegueError, naming the file, where it cannot be read or could mean two things.

    `but` are files of the folder to leave alone. `only_starts` gives each file's first part.
    """
    with naming(path):
        files = [each for each in files_in(path) if each not in but]
        sizes = [each.stat().st_size for each in files]
    owners: dict[Path, str] = {}
    done, total = 0, max(sum(sizes), 1)
    for file, size in zip(files, sizes, strict=True):
        users: set[str] = set()
        for member in members(file):
            if member.name != path and _WORKBOOK.search(member.name.as_posix()) and file == path:
                raise SegueError(f"{shown(path)}: a workbook. Save its sheet as CSV.")
            if owner := _owner_in(member):
                owners[member.name.parent] = owner
                continue
            owner = next(filter(None, map(owners.get, member.name.parents)), None)
            times, begun = TimeReader(options.timezone, options.date_format), False
            try:
                with naming(member.name):
                    for chunk in history_in(member, options.timezone):
                        notes = [f"{shown(member.name)}: {note}" for note in chunk.notes]
                        progress = (done + chunk.progress * size) / total
                        part = Part(member.name, progress, chunk.rejected, notes)
                        part.add(_with_user(chunk.rows, options.user, owner, users), times)
                        yield part
                        begun = True
                        if only_starts:
                            break
            except Unrecognised as error:
                if member.name == path or begun:
                    raise
                note = str(error).removesuffix(f" {LISTENS.advice}")
                yield Part(member.name, done / total, notes=[note], passed_over=True)
        done += size


def _owner_in(member: Member) -> str | None:
    """ListenBrainz's export names its user once, in a file above the listens."""
    if len(member.start) < 1000:
        with suppress(ValueError):
            about = from_json(member.opening)
            if isinstance(name := at(about, "username"), str):
                return name if about.keys() <= {"username", "user_id"} else None
    return None


def _with_user(
    rows: pl.DataFrame, user: str | None, owner: str | None, seen: set[str]
) -> pl.DataFrame:
    """`seen` gathers the names that the file gives."""
    if "user" in rows.columns and len(seen) < 2:
        seen.update(filter(None, rows["user"].cast(pl.String).str.strip_chars().unique()))
    if user is None:
        given = (
            pl.col("user").cast(pl.String) if "user" in rows.columns else pl.lit(None, pl.String)
        )
        if len(rows) and not seen and not owner:
            raise SegueError("names no user. Say whose listens these are with --user NAME.")
        return rows.with_columns(user=given.fill_null(owner) if owner else given)
    if len(seen) > 1:
        raise SegueError("holds several users, whom --user would merge into one. Leave it out.")
    return rows.with_columns(user=pl.lit(user))
