"""Reading the file of `--categories`: typed lines of `name: description`, or a table saved as CSV or a workbook."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, product

from crawler.lists.table_layout import NO_DELIMITER, is_decoration, table_records
from crawler.lists.workbook import is_workbook, read_workbook
from storage.records import category_key
from userfiles import FileError, Line, with_home
from userfiles.delimited import DELIMITERS, Record
from userfiles.escaping import plain
from userfiles.inputs import FileName, InputError, decode_text, errors_with_name, file_label
from userfiles.text import MAX_LINE
from userfiles.unpacking import join_blocks, read_blocks

MAX_BYTES = 10_000_000
MAX_CATEGORIES = 10_000
MAX_NAME = 300  # characters
HEADER_ROWS = 10  # the header is among this many, below any title

_NAME_HEADERS = (  # best first
    *("category", "categoryname", "categories", "categorie", "catégorie", "categoría", "categoria", "kategorie"),
    *("name", "label", "class", "topic", "sector", "title", "nom", "nombre", "naam", "nome"),
)
_DESCRIPTION_HEADER = re.compile("descri|definition|keyword|example|beschr|omschr")
_COLON = re.compile(r"\s*[:：](?![/\d])\s*")
_DASH = re.compile(r"\s+(?:--?|[–—=])\s+")
_EXCEL_HINT = re.compile(r"\Asep=.")
_JSON_OR_MARKUP = re.compile(r'\s*(?:[\[{]\s*["{]|<[!?a-z])')


def read_categories(file: FileName) -> dict[str, str]:
    """Each category's name and description. A name that is given twice has both descriptions."""
    names, descriptions = dict[str, str](), dict[str, list[str]]()
    with errors_with_name(file):
        for line, (name, *about) in _records(file):
            name = " ".join(plain(name).split())
            if not (key := category_key(name)):
                raise InputError(f"{file_label(file, line)}: the category has no name")
            if len(name) > MAX_NAME:
                raise InputError(
                    f"{file_label(file, line)}: the name is over {MAX_NAME} characters long; write `name: description`"
                )
            descriptions.setdefault(names.setdefault(key, name), []).extend(about)
            if len(names) > MAX_CATEGORIES:
                raise FileError(f"it names over {MAX_CATEGORIES:,} categories")
        if not names:
            raise FileError("it names no categories; write one `name` or `name: description` a line")
    return {name: " ".join(plain(" ".join(about)).split()) for name, about in descriptions.items()}


def _records(file: FileName) -> Iterator[Record]:
    """Each category's line number, and its name followed by what describes it."""
    data = join_blocks(read_blocks(with_home(str(file))), MAX_BYTES)
    if is_workbook(data):
        lines = _only_sheet(read_workbook([data]))
    elif _JSON_OR_MARKUP.match(text := decode_text(data, file)):
        raise FileError("it is JSON or markup; write one `name` or `name: description` a line")
    else:
        lines = list(enumerate(_EXCEL_HINT.sub("", text).split("\n"), 1))

    def refuse(line: int, reason: str) -> None:
        raise InputError(f"{file_label(file, line)}: {reason}")

    for number, line in lines:
        if len(line) > MAX_LINE:
            refuse(number, f"it is longer than {MAX_LINE:,} characters")
    filled = [line.strip(" ") for _, line in lines if not is_decoration(line)]
    delimiter = _delimiter(filled, is_csv=str(file).lower().endswith(".csv"))
    records = list(table_records(lines, delimiter, refuse))
    return _from_table(_split_lines(records) if delimiter == NO_DELIMITER else records)


def _only_sheet(sheets: dict[str, list[Line]]) -> list[Line]:
    filled = [name for name, lines in sheets.items() if lines]
    chosen = [name for name in filled if _header_word(name) in _NAME_HEADERS] or filled
    if len(chosen) > 1:
        raise FileError("it has several sheets; call one of them Categories")
    return sheets[chosen[0]] if chosen else []


def _delimiter(lines: Sequence[str], is_csv: bool) -> str:
    """That of the header, or else the one that ends the first cell of most lines."""
    for (at, line), delimiter in product(enumerate(lines[:HEADER_ROWS]), DELIMITERS):
        if delimiter in line and not _COLON.search(line) and _is_header(line.split(delimiter), is_first=at == 0):
            return delimiter

    def uses(delimiter: str) -> int:
        # People put a space after the comma in "Museums, zoos and parks", and spreadsheets do not.
        no_space = '(?! [^"])' if delimiter in ",;" and not is_csv else ""
        first_cell = re.compile(rf'(?:"[^"]*"|[^"{delimiter}:]*){re.escape(delimiter)}{no_space}')
        return sum(bool(first_cell.match(line)) for line in lines)

    if 2 * uses(best := max(DELIMITERS, key=uses)) >= len(lines):
        return best
    # A sheet has no tab after a name without a description, and quotes a cell that spans lines.
    is_sheet = uses("\t") or any(line.startswith('"') and line.count('"') % 2 for line in lines)
    return "\t" if is_sheet else NO_DELIMITER


def _split_lines(records: list[Record]) -> list[Record]:
    """Split each line at its first colon. In a file without any, a dash serves, unless names would then repeat."""
    lines = {number: _unquoted(line) for number, (line,) in records}
    dashed = {number: _DASH.split(line, maxsplit=1) for number, line in lines.items()}
    if not any(map(_COLON.search, lines.values())) and len({name for name, *_ in dashed.values()}) == len(lines):
        return list(dashed.items())
    return [(number, list(map(_unquoted, _COLON.split(line, maxsplit=1)))) for number, line in lines.items()]


def _unquoted(text: str) -> str:
    """A spreadsheet quotes a cell that has a comma, even in a file of one column."""
    return text[1:-1].replace('""', '"') if re.fullmatch('"(?:[^"]|"")*+"', text) else text


def _from_table(records: list[Record]) -> Iterator[Record]:
    """Drop the header and any title above it, and put the column of names first."""
    width = max((len(cells) for _, cells in records), default=0)
    rows = [(number, cells + [""] * (width - len(cells))) for number, cells in records]
    headers = [at for at, (_, cells) in enumerate(rows[:HEADER_ROWS]) if _is_header(cells, is_first=at == 0)]
    top = [_header_word(cell) for _, cells in rows[:1] for cell in cells]
    if "url" in top and not any(map(_DESCRIPTION_HEADER.search, top)):
        raise FileError("it is a list of sites; `sitegist run` reads those, with their categories")
    if headers:
        header, rows = rows[headers[-1]][1], rows[headers[-1] + 1 :]
        words = list(map(_header_word, header))
        name = next(words.index(word) for word in _NAME_HEADERS if word in words)
        about = [at for at, word in enumerate(words) if _DESCRIPTION_HEADER.search(word)]
        about = about or [at for at in range(width) if at != name]
        about = list(dict.fromkeys(chain(about, (at for at in range(name + 1, width) if not words[at]))))
    else:  # columns of numbers, such as codes, may come first
        name = next((at for at in range(width) if any(any(map(str.isalpha, cells[at])) for _, cells in rows)), 0)
        about = list(range(name + 1, width))
    return ((number, [cells[at] for at in (name, *about)]) for number, cells in rows)


def _is_header(cells: Sequence[str], is_first: bool) -> bool:
    """Below the first row it takes more evidence, because "Class" or "Label" could be a category."""
    words = [_header_word(cell) for cell in cells if len(cell.split()) < 5]
    is_clear = is_first or "category" in words or any(map(_DESCRIPTION_HEADER.search, words))
    return is_clear and any(word in _NAME_HEADERS for word in words)


def _header_word(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold())
