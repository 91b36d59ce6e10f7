"""Filled rating sheets, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Container, Iterator
from unicodedata import normalize

from sitegist.files import FileName, InputError, label, read_bytes

_RATING = re.compile(r"'?([1-5])(?:[.,]0*)?")


def read_sheet(file: FileName, items: Container[str]) -> dict[str, int]:
    """The rating of each item that has one. Rows may be in any order, and other columns may be added."""
    ratings: dict[str, int] = {}
    for line, item, cell in _cells(file):
        if not cell:
            continue
        if item not in items:
            problem = f"the item {item!r} is not in this study's key" if item else "there is a rating but no item"
            raise InputError(f"{label(file, line)}: {problem}")
        if not (rating := _RATING.fullmatch(cell)):
            raise InputError(f"{label(file, line)}: the rating is {cell!r}; it must be 1, 2, 3, 4 or 5, or blank")
        if ratings.setdefault(item, int(rating[1])) != int(rating[1]):
            raise InputError(f"{label(file, line)}: the item {item} already has the rating {ratings[item]}")
    return ratings


def _cells(file: FileName) -> Iterator[tuple[int, str, str]]:
    """The line, item and rating of each row below the header."""
    data = read_bytes(file)
    if b"\0" in data:
        raise InputError(f"{label(file)}: it is a workbook or UTF-16 text; save it as CSV")
    # Both columns are ASCII, so the encoding of the others does not matter.
    lines = io.StringIO(data.decode("utf-8-sig", errors="replace"), newline=None).readlines()
    start, delimiter, header = _header(file, lines)
    rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    line = start + 1
    try:
        for row in rows:
            cells = dict(zip(header, _tidy(row), strict=False))
            if rows.line_num + start > line and any(cell.count(delimiter) > 2 for cell in row if "\n" in cell):
                raise InputError(f"{label(file, line)}: a quotation mark is not closed")
            if cells.get("item") != "item":
                yield line, cells.get("item", ""), cells.get("rating", "")
            line = start + rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"{label(file, line)}: {error}") from None


def _header(file: FileName, lines: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, 1):
        for delimiter in ",;\t|":
            header = _tidy(line.replace('"', "").split(delimiter))
            if "item" in header and "rating" in header:
                if header.count("rating") > 1:
                    raise InputError(f"{label(file, number)}: two columns are named rating; give each rater a sheet")
                return number, delimiter, header
    raise InputError(f"{label(file, 1)}: there is no header with the columns item and rating")


def _tidy(cells: list[str]) -> list[str]:
    return [normalize("NFKC", cell).strip().lower() for cell in cells]
