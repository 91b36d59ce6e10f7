"""Tables for people. They are streamed: the first rows set the widths, and later ones wrap to fit."""

import shutil
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import TextIO

import click
from rich.cells import cell_len, chop_cells

from sitegist.messages import plain

SAMPLE = 200  # rows that set the widths
NARROWEST = 6  # a column is not squeezed below this
GAP = "  "


def write_table(columns: Sequence[str], rows: Iterable[Sequence[str | float]], out: TextIO) -> None:
    rows = iter(rows)
    if not (sample := list(islice(rows, SAMPLE))):
        return
    header = [name.replace("_", " ") for name in columns]
    cells = list(zip(*sample, strict=True))
    numeric = [any(not isinstance(cell, str) for cell in column) for column in cells]
    widths = [
        max(cell_len(_text(cell)) for cell in (name, *column)) for name, column in zip(header, cells, strict=True)
    ]
    # In a pipe a row stays on one line, for grep, and a very long cell pushes aside only the rest of its own row.
    wraps = out.isatty()
    if wraps:
        widths = _fit(widths, screen_width() - len(GAP) * (len(widths) - 1))
    else:
        widths = [min(width, screen_width()) for width in widths]

    def lines(row: Sequence[str | float]) -> str:
        parts = [
            wrap(_text(cell), width) if wraps and isinstance(cell, str) else [_text(cell)]
            for cell, width in zip(row, widths, strict=True)
        ]
        return "\n".join(
            GAP.join(map(_pad, line, widths, numeric)).rstrip() for line in zip_longest(*parts, fillvalue="")
        )

    click.secho(lines(header), out, bold=True)
    click.secho(GAP.join("─" * width for width in widths), out, dim=True)
    for row in chain(sample, rows):
        out.write(lines(row) + "\n")


def screen_width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def wrap(text: str, width: int) -> list[str]:
    """Break at spaces where possible, counting a wide character as two."""
    lines: list[str] = []
    for word in text.split():
        if lines and cell_len(lines[-1]) + 1 + cell_len(word) <= width:
            lines[-1] += " " + word
        else:
            lines += chop_cells(word, max(width, 2))
    return lines or [""]


def _text(cell: str | float) -> str:
    if isinstance(cell, float):
        return f"{cell:.3f}" if abs(cell) < 100 else f"{cell:.1f}"
    return plain(str(cell))


def _pad(text: str, width: int, to_the_right: bool) -> str:
    space = " " * (width - cell_len(text))
    return space + text if to_the_right else text + space


def _fit(widths: list[int], room: int) -> list[int]:
    """Narrow the widest columns until all fit."""
    widest = max(room, NARROWEST)
    while widest > NARROWEST and sum(min(width, widest) for width in widths) > room:
        widest -= 1
    return [min(width, widest) for width in widths]
