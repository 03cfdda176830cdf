"""What goes wrong in reading a file, put into words that name it."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from segue.errors import SegueError


class Unrecognised(SegueError):
    """The file is of another kind, and not a faulty one of this kind."""

    code = "unrecognised"


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turns what goes wrong in reading into a SegueError that names the file."""
    try:
        yield
    except UnicodeDecodeError:
        raise SegueError(f"{shown(path)}: not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise SegueError(f"{shown(path)}: {error.strerror or error}") from None
    except (SegueError, csv.Error, pl.exceptions.PolarsError) as error:
        kind = Unrecognised if isinstance(error, Unrecognised) else SegueError
        raise kind(f"{shown(path)}: {str(error).splitlines()[0]}") from None


def shown(path: Path) -> str:
    """An archive can give its files any name, commands to a terminal included."""
    return "".join(each if each.isprintable() else "?" for each in str(path)[-500:])
