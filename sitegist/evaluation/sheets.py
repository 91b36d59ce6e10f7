"""Reading filled rating sheets from CSV, TSV or workbooks."""

import re
import warnings
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NoReturn
from unicodedata import normalize

from crawler.lists.workbook import is_workbook, read_workbook
from userfiles import Line
from userfiles.delimited import DELIMITERS, read_records
from userfiles.inputs import FileName, InputError, decode_lines, errors_with_name, file_label, read_bytes
from userfiles.text import skip_long_lines

_EXTENSIONS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_NOT_SHEETS = (".", "~$")  # how the names of hidden files and of Excel's lock files start
_RATING = re.compile(r"'?([1-5])(?:[.,]0*)?")
_ITEM = re.compile(r"\bp[0-9a-f]{12}\b")


def sheets_in(folder: Path) -> list[Path]:
    files = sorted(folder.iterdir())
    return [file for file in files if file.suffix.lower() in _EXTENSIONS and not file.name.startswith(_NOT_SHEETS)]


def read_sheets(files: Sequence[FileName], items: Container[str]) -> dict[str, dict[str, int]]:
    """The ratings of each rater. Files that differ only in their extension are one rater's, saved in two formats."""
    raters = {file: str(Path(file).resolve().with_suffix("")) for file in files}
    ratings: dict[str, dict[str, int]] = {}
    for file, rater in raters.items():
        found = read_sheet(file, items)
        if found and ratings.setdefault(rater, found) != found:
            raise InputError(f"{file}: another file of this name holds other ratings; remove or rename one of them")
    for file, rater in raters.items():
        if rater not in ratings:
            warnings.warn(f"{file}: it holds no ratings, and is left out", stacklevel=3)
    return ratings


def read_sheet(file: FileName, items: Container[str]) -> dict[str, int]:
    """The rating of each item that has one. Rows may be in any order, and other columns may be added."""
    ratings: dict[str, int] = {}
    for line, item, cell in _cells(file):
        if not cell:
            continue
        if item not in items:
            problem = f"the item {item!r} is not in this study's key" if item else "there is a rating but no item"
            raise InputError(f"{file_label(file, line)}: {problem}")
        if not (rating := _RATING.fullmatch(cell)):
            raise InputError(f"{file_label(file, line)}: the rating is {cell!r}; it must be 1, 2, 3, 4 or 5, or blank")
        if ratings.setdefault(item, int(rating[1])) != int(rating[1]):
            raise InputError(f"{file_label(file, line)}: the item {item} already has the rating {ratings[item]}")
    return ratings


def _cells(file: FileName) -> Iterator[tuple[int, str, str]]:
    """The line, item and rating of each row below a header. Both cells are ASCII, so any encoding will do."""

    def refuse(line: int, problem: str) -> NoReturn:
        raise InputError(f"{file_label(file, line)}: {problem}")

    has_header = False
    for table in _tables(file):
        lines = skip_long_lines(table, refuse)
        if not (found := _header(lines)):
            continue
        has_header = True
        header_line, delimiter, header = found
        if header.count("rating") > 1:
            refuse(header_line, "two columns are named rating; give each rater a sheet")
        for line, row in read_records(lines, delimiter, refuse):
            if any("\n" in cell and _ITEM.search(cell) for cell in row):  # two stray quotes enclose further rows
                refuse(line, "a quote is never closed")
            cells = dict(zip(header, map(_normalised, row), strict=False))
            if cells.get("item") != "item":
                yield line, cells.get("item", ""), cells.get("rating", "")
    if not has_header:
        refuse(1, "there is no header with the columns item and rating")


def _tables(file: FileName) -> Iterable[Iterable[Line]]:
    data = read_bytes(file)
    with errors_with_name(file):
        return read_workbook([data]).values() if is_workbook(data) else [enumerate(decode_lines(data, file), 1)]


def _header(lines: Iterator[Line]) -> tuple[int, str, list[str]] | None:
    """Read up to the header, and return its line number, delimiter and column names."""
    for number, line in lines:
        if "rating" not in _normalised(line):
            continue
        for delimiter in DELIMITERS:
            for _, cells in read_records([(number, line)], delimiter, lambda *_: None):
                if "item" in (names := list(map(_normalised, cells))) and "rating" in names:
                    return number, delimiter, names
    return None


def _normalised(cell: str) -> str:
    return normalize("NFKC", cell).strip().lower()
