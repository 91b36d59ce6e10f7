"""Workbooks (.xlsx, .xls, .ods): each sheet as the lines of a tab-separated file, numbered by row."""

import csv
import io
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from crawler.workers.process import Helper, HelperLost
from userfiles import FileError, Line
from userfiles.unpacking import ZIP_MAGIC, join_blocks

MAX_BYTES = 100_000_000
MAX_MEMORY = 2**31  # bytes; a million rows of five cells need under a third of it
MAX_SECONDS = 120

_XLS_MAGIC = b"\xd0\xcf\x11\xe0"
_LINE_END = re.compile(r"\r\n?|\n")


def is_workbook(start: bytes) -> bool:
    return start.startswith((ZIP_MAGIC, _XLS_MAGIC))


def read_workbook(blocks: Iterable[bytes]) -> dict[str, list[Line]]:
    """The visible sheets, by name."""
    data = join_blocks(blocks, MAX_BYTES)
    # calamine holds a sheet as a full grid, so one stray cell in a distant row and column can crash it.
    helper = Helper()
    try:
        return helper.call(_sheets, data, seconds=MAX_SECONDS)
    except (HelperLost, MemoryError):
        raise FileError("it is damaged, or a sheet spans too many rows and columns; save the sheet as CSV") from None
    finally:
        helper.stop()


def _sheets(data: bytes) -> dict[str, list[Line]]:
    """Parse the workbook. This runs in a process of its own."""
    _limit_process()
    sheets = {}
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = [about.name for about in workbook.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
        for name in visible:
            rows = workbook.get_sheet_by_name(name, load_merged_cells=False).iter_rows()
            sheets[name] = [(number, line) for number, row in enumerate(rows, 1) for line in _lines(row)]
    except (CalamineError, OSError, OverflowError, ValueError) as error:
        raise FileError(f"it is not a workbook that can be read ({str(error)[:100]}); save it as CSV UTF-8") from None
    return sheets


def _limit_process() -> None:
    """Cap this process's memory, and silence its standard error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())  # where a crash would print its trace
    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # macOS has no such cap, and the user may have set a lower one
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))


def _lines(row: Iterable[object]) -> list[str]:
    """A row as TSV: one line, unless a cell has line breaks."""
    out = io.StringIO()
    csv.writer(out, dialect="excel-tab").writerow(map(_as_text, row))
    line = out.getvalue().removesuffix("\r\n").rstrip("\t")
    return _LINE_END.split(line) if line not in ("", '""') else []


def _as_text(cell: object) -> str:
    """A number has the 15 digits that spreadsheets keep, so the id 7 is not `7.0`."""
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
