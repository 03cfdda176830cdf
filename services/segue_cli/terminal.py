"""Results go to stdout; progress and notices go to stderr."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pydantic import BaseModel
from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

R = TypeVar("R", bound=BaseModel)

# Names are users' text, never markup.
results = Console(markup=False, emoji=False, highlight=False)
notices = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)
if not results.is_terminal:
    results.width = 200  # one row a line, for grep


def printable(text: str) -> str:
    """Keeps a name from sending commands to the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text)


def show(result: R, render: Callable[[R], Iterable[RenderableType]], as_json: bool = False) -> None:
    if as_json:
        print(result.model_dump_json())
        return
    for part in render(result):
        if isinstance(part, str):  # a token or a link must stay on one line, to be copied
            results.print(printable(part), soft_wrap=not results.is_terminal or " " not in part)
        else:
            results.print(part)


@contextmanager
def working(description: str) -> Iterator[Callable[[float], None]]:
    """A progress bar. It pulses until it is told the share that is done."""
    columns = TextColumn(description, markup=False), BarColumn(), TaskProgressColumn()
    with Progress(
        *columns,
        TimeElapsedColumn(),
        console=notices,
        transient=True,
        disable=not notices.is_terminal,
    ) as progress:
        task = progress.add_task("", total=None)
        yield lambda share: progress.update(task, total=1, completed=share)
