"""The tables that `teach` and `eval` print."""

from collections.abc import Iterable, Sequence

from rich.table import Column, Table
from rich.text import Text

from knuckle.console.terminal import out
from knuckle_training.evaluation.figures import HEADINGS, Confusion

MOST_MIX_UPS = 15


def print_totals(heading: str, rows: Iterable[tuple[str, Sequence[str]]]) -> None:
    columns = (Column(name, justify="right", overflow="fold") for name in HEADINGS)
    table = Table(Column(heading, overflow="fold"), *columns, box=None, pad_edge=False, padding=(0, 1))
    for name, cells in rows:
        table.add_row(Text(name), *cells)
    out.print(table)


def print_confusion(confusion: Confusion) -> None:
    """The matrix, or where the terminal is too narrow for it, its commonest mistakes."""
    columns = (Column(Text(name), justify="right") for name in confusion.columns)
    table = Table("Label \\ read as", *columns, box=None, pad_edge=False)
    mix_ups = []
    for row, (name, counts) in enumerate(zip(confusion.rows, confusion.counts, strict=True)):
        cells = [Text(str(count or "."), "red" if count and at != row else "") for at, count in enumerate(counts)]
        table.add_row(Text(name), *cells)
        mix_ups += [(count, name, confusion.columns[at]) for at, count in enumerate(counts) if count and at != row]
    if out.measure(table, options=out.options.update_width(10**6)).maximum > out.width:
        table = Table("Label", "Read as", Column("Pieces", justify="right"), box=None, pad_edge=False)
        for count, name, read_as in sorted(mix_ups, key=lambda mix_up: -mix_up[0])[:MOST_MIX_UPS]:
            table.add_row(Text(name), Text(read_as), str(count))
    if table.row_count:
        out.print()
        out.print(table)
