"""Writing records as an Excel workbook, in which all text stays text."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import chain, islice
from typing import IO, Any

import click
from rich.cells import cell_len
from xlsxwriter import Workbook

from userfiles.escaping import as_cell, plain

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767  # Excel's limits: of a sheet, and of a cell
MIN_WIDTH, MAX_WIDTH = 8, 60  # of a column, in characters
_SAMPLE = 200  # rows that set the widths
_FILTER_BUTTON = 4  # its width


def write_workbook(records: Iterable[Mapping[str, Any]], columns: Sequence[str], out: IO[bytes]) -> None:
    """Stream the records into one sheet, under a frozen header with filters."""
    if len(columns) > MAX_COLUMNS:
        raise click.ClickException(f"A workbook holds at most {MAX_COLUMNS:,} columns. Export to CSV instead.")
    rows = ([_value(record.get(name)) for name in columns] for record in records)
    sample = list(islice(rows, _SAMPLE))
    with Workbook(out, {"constant_memory": True, "remove_timezone": True, "use_zip64": True}) as book:
        sheet = book.add_worksheet("Sites")
        header = book.add_format({"bold": True, "bottom": 1, "num_format": "@"})
        text, time = book.add_format({"num_format": "@"}), book.add_format({"num_format": "yyyy-mm-dd hh:mm"})
        for column, name in enumerate(columns):
            widest = max([cell_len(name) + _FILTER_BUTTON, *(cell_len(str(as_cell(row[column]))) for row in sample)])
            sheet.set_column(column, column, min(max(widest + 1, MIN_WIDTH), MAX_WIDTH))
        for number, row in enumerate(chain([list(map(_value, columns))], sample, rows)):
            if number == MAX_ROWS:
                raise click.ClickException(f"A workbook holds at most {MAX_ROWS:,} rows. Export to CSV instead.")
            for column, value in enumerate(row):
                if isinstance(value, datetime):
                    sheet.write_datetime(number, column, value, time)
                elif not isinstance(value, str):
                    sheet.write(number, column, value)
                elif value:
                    sheet.write_string(number, column, value, text if number else header)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, number, len(columns) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})


def _value(value: Any) -> str | float | datetime:
    cell = value if isinstance(value, datetime) else as_cell(value)
    return "\n".join(map(plain, cell.splitlines()))[:MAX_CHARACTERS] if isinstance(cell, str) else cell
