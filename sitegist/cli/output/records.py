"""Writing a stream of records as a table, JSON, JSON Lines or CSV."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any, TextIO

import msgspec

from sitegist.cli.output.tables import write_table
from userfiles.escaping import as_cell, escape_formula

Record = Mapping[str, Any]

_UNESCAPED_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def write_records(
    records: Iterable[Record], format: str, columns: Sequence[str] | None = None, out: TextIO | None = None
) -> None:
    """Stream the records. JSON has all their keys; a table or CSV has `columns`, by default the first one's keys."""
    out = out or sys.stdout
    if format == "jsonl":
        for record in records:
            out.write(as_json(record) + "\n")
            out.flush()
    elif format == "json":
        _write_array(records, out)
    else:
        rest = iter(records)
        first = list(islice(rest, 1))
        columns = columns or [name for record in first for name in record]
        rows = ([as_cell(record.get(name)) for name in columns] for record in chain(first, rest))
        (_write_csv if format == "csv" else write_table)(columns, rows, out)


def write_object(record: Record, out: TextIO | None = None) -> None:
    """Write a single JSON object."""
    write_records([record], "jsonl", out=out)


def as_json(value: Any) -> str:
    return _UNESCAPED_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", msgspec.json.encode(value).decode())


def _write_array(records: Iterable[Record], out: TextIO) -> None:
    opening = "[\n"
    for record in records:
        out.write(opening + as_json(record))
        opening = ",\n"
    out.write("[]\n" if opening == "[\n" else "\n]\n")


def _write_csv(columns: Sequence[str], rows: Iterable[list[str | float]], out: TextIO) -> None:
    if isinstance(out, io.TextIOWrapper):
        out.reconfigure(newline="")  # the csv module ends its own lines
    if not out.isatty():
        out.write("\ufeff")  # without it, Excel does not read the file as UTF-8
    csv.writer(out).writerows([escape_formula(cell) for cell in row] for row in chain([columns], rows))
