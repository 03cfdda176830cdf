"""What printed results are made of."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table

from segue_cli.terminal import printable

if TYPE_CHECKING:
    from segue.evaluation.intervals import Estimate

Parts = Iterator[RenderableType]


def grid(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """A heading that begins with ">" is aligned right."""
    columns = [
        Column(each.lstrip(">"), justify="right" if each[0] == ">" else "left", overflow="fold")
        for each in headings
    ]
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in rows:
        table.add_row(*("" if cell is None else printable(str(cell)) for cell in row))
    return table


def ranged(value: "Estimate | None", style: str = ".2f") -> str:
    return f"{value.mean:{style}} [{value.low:{style}}, {value.high:{style}}]" if value else "-"
