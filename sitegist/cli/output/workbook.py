"""Writing records as an Excel workbook, in which no text can run as a formula."""

import pickle
import re
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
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
MAX_DIGITS, FIRST_YEAR = 15, 1900  # Excel rounds longer numbers, and its calendar is wrong in its first year
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.(\d+))?", re.ASCII)
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d(?::\d\d)?)?", re.ASCII)

Cell = str | float | datetime
Convert = Callable[[str], tuple[float | datetime, str] | None]  # to a value, and a format that shows the same


def write_workbook(
    records: Iterable[Mapping[str, Any]], columns: Sequence[str], out: IO[bytes], typed: Collection[str] = ()
) -> None:
    """Write the records to one sheet, under a frozen header with filters.

    Each of the `typed` columns holds numbers or dates if all its cells are such, and would be shown just as they are.
    """
    if len(columns) > MAX_COLUMNS:
        raise click.ClickException(f"A workbook holds at most {MAX_COLUMNS:,} columns. Export to CSV instead.")
    rows: Iterator[list[Cell]] = ([_value(record.get(name)) for name in columns] for record in records)
    kinds: dict[int, set[Convert]] = {
        column: {_as_number, _as_date} for column, name in enumerate(columns) if name in typed
    }
    if kinds:
        rows = _after_finding_kinds(rows, kinds)
    sample = list(islice(rows, _SAMPLE))
    with Workbook(out, {"constant_memory": True, "remove_timezone": True, "use_zip64": True}) as book:
        sheet = book.add_worksheet("Sites")
        header = book.add_format({"bold": True, "bottom": 1, "num_format": "@"})
        text, time = book.add_format({"num_format": "@"}), book.add_format({"num_format": "yyyy-mm-dd hh:mm"})
        number_format = cache(lambda pattern: book.add_format({"num_format": pattern}))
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
                elif number and kinds.get(column) and (converted := next(iter(kinds[column]))(value)):
                    sheet.write(number, column, converted[0], number_format(converted[1]))
                elif value:
                    sheet.write_string(number, column, value, text if number else header)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, number, len(columns) - 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})


def _after_finding_kinds(rows: Iterable[list[Cell]], kinds: dict[int, set[Convert]]) -> Iterator[list[Cell]]:
    """Narrow `kinds` to those that fit all cells of their columns. Meanwhile the rows wait in a temporary file."""
    with tempfile.TemporaryFile() as spool:
        count = 0
        for row in islice(rows, MAX_ROWS):
            pickle.dump(row, spool)
            count += 1
            for column, possible in kinds.items():
                if possible and row[column]:
                    kinds[column] = {convert for convert in possible if convert(str(row[column]))}
        spool.seek(0)
        yield from (pickle.load(spool) for _ in range(count))


def _as_number(text: str) -> tuple[float, str] | None:
    if not (found := _NUMBER.fullmatch(text)) or len(text) > MAX_DIGITS or (text[0] == "-" and not float(text)):
        return None
    return float(text), "0." + "0" * len(found[1]) if found[1] else "0"


def _as_date(text: str) -> tuple[datetime, str] | None:
    with suppress(ValueError):
        if (found := _DATE.fullmatch(text)) and (date := datetime.fromisoformat(text)).year > FIRST_YEAR:
            return date, "yyyy-mm-dd hh:mm:ss"[: found.end()]
    return None


def _value(value: Any) -> Cell:
    cell = value if isinstance(value, datetime) else as_cell(value)
    return "\n".join(map(plain, cell.splitlines()))[:MAX_CHARACTERS] if isinstance(cell, str) else cell
