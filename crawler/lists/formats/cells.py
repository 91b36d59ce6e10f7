"""Lines to cells, in such a way that one stray quote cannot swallow the rows after it."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from crawler.lists.entry import Complain

PLAIN = ""  # in place of a delimiter: each line is one cell
MAX_ROW_LINES = 200  # that quoted cells may spread one row over

Line = tuple[int, str]
Record = tuple[int, list[str]]

# A comment, a ruled line or a code fence. But `#,url` is a header, and `#12` an id.
_DECORATION = re.compile(r"\s*+(?:#(?![\d,;\t|])|[-=|:+\s]*+$|```)")
_BULLET_OR_REMARK = re.compile(r"^(?:[-*•]|\d+[.)])\s+|\s#(?:\s.*)?$")


def is_decoration(line: str) -> bool:
    return bool(_DECORATION.match(line))


def records(lines: Iterable[Line], delimiter: str, complain: Complain) -> Iterator[Record]:
    """The trimmed cells of each row, by the number of its first line. Blank rows and comments are left out."""
    source = iter(lines)
    ahead: deque[Line] = deque()
    while current := (ahead.popleft() if ahead else next(source, None)):
        number, line = current
        if is_decoration(line):
            continue
        if delimiter == PLAIN:
            cells = [_BULLET_OR_REMARK.sub("", line.strip())]
        elif '"' not in line:
            cells = line.split() if delimiter == " " else line.split(delimiter)
        elif (quoted := _quoted(line, ahead, source, delimiter)) is not None:
            cells = quoted
        else:
            if line.count('"') % 2:
                complain(number, "a quote is never closed; the line is read without it")
                line = line.replace('"', "")
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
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
