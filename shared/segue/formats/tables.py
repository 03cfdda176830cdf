"""A table in any of the formats, recognised by its content."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from segue.errors import SegueError
from segue.formats.columns import Chunk, Columns
from segue.formats.delimited import read_delimited
from segue.formats.json_lines import read_json_lines
from segue.formats.parquet import MAGIC, read_parquet


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turns what goes wrong in reading into a SegueError that names the file."""
    try:
        yield
    except UnicodeDecodeError:
        raise SegueError(f"{path}: not Parquet or UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise SegueError(f"{path}: {error.strerror or error}") from None
    except (SegueError, csv.Error, pl.exceptions.PolarsError) as error:
        raise SegueError(f"{path}: {str(error).splitlines()[0]}") from None


def read_table(path: Path, columns: Columns) -> Iterator[Chunk]:
    """Use it inside `naming`."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        if not file.seekable():
            raise SegueError("not a regular file. Save it to one first.")
        if file.buffer.read(len(MAGIC)) == MAGIC:
            yield from read_parquet(path, columns)
            return
        file.seek(0)
        start = file.read(4096).lstrip()
        file.seek(0)
        if not start:
            raise SegueError("the file is empty.")
        if re.match(r"\[\s*\{", start):
            raise SegueError("one JSON array. Convert it to JSON Lines, as with jq -c '.[]'.")
        is_json = re.search(r'^\s*\{\s*"', start, re.MULTILINE)
        yield from (read_json_lines if is_json else read_delimited)(file, columns)
