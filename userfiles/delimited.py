"""Parsing CSV and TSV so that an unclosed quote spoils only its own row, and not the rows after it."""

import csv
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from userfiles import Line, Warn

DELIMITERS = ("\t", ",", ";", "|")
MAX_ROW_LINES = 200  # the most lines that a row with quoted line breaks may span

Record = tuple[int, list[str]]  # the number of a row's first line, and its cells


def read_records(
    lines: Iterable[Line], delimiter: str, warn: Warn, is_skipped: Callable[[str], object] = str.isspace
) -> Iterator[Record]:
    """The trimmed cells of each row that has any. A line that `is_skipped` starts no row."""
    source = iter(lines)
    ahead: deque[Line] = deque()
    while current := (ahead.popleft() if ahead else next(source, None)):
        number, line = current
        if is_skipped(line):
            continue
        if '"' not in line:
            cells = line.split() if delimiter == " " else line.split(delimiter)
        elif (quoted := _quoted(line, ahead, source, delimiter)) is not None:
            cells = quoted
        else:
            if line.count('"') % 2:
                warn(number, "a quote is never closed")
                line = line.replace('"', "")
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield number, cells


def _quoted(first: str, ahead: deque[Line], source: Iterator[Line], delimiter: str) -> list[str] | None:
    """The row that starts at `first`, or None if its quotes are wrong; lines looked at then stay in `ahead`."""

    def lines() -> Iterator[str]:
        yield first + "\n"
        for position in range(MAX_ROW_LINES - 1):
            if position == len(ahead):
                if not (line := next(source, None)):
                    return
                ahead.append(line)
            yield ahead[position][1] + "\n"

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    for _ in range(reader.line_num - 1):
        ahead.popleft()
    return cells
