"""Sites' rows in any format, as `run`, `summarize` and `export` print them."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TextIO

from sitegist.cli.output.records import write_records
from sitegist.cli.output.site import identity, write_brief, write_site
from sitegist.messages import count, say
from storage.layout import CSV_COLUMNS, WORKBOOK_COLUMNS, flatten, user_headers, with_user_columns
from storage.records import Row

_PHRASE_COLUMNS = ["id", "url", "list", "category", "status", "rank", "phrase", "score", "pages", "site_name"]
_SAMPLE = 1000


def write_rows(
    rows: Iterable[Row],
    format: str,
    *,
    by_phrase: bool = False,
    user_columns: Sequence[str] | None = None,
    out: TextIO | None = None,
) -> None:
    """Stream the rows. CSV and workbooks get the `user_columns`, by default those of the first thousand rows."""
    out = out or sys.stdout
    rows = iter(rows)
    if format == "table" and not by_phrase:
        _write_readable(rows, out)
    elif format in ("csv", "xlsx"):
        if user_columns is None:
            sample = list(islice(rows, _SAMPLE))
            user_columns, rows = list({name: None for row in sample for name in row.columns}), chain(sample, rows)
        ours = _PHRASE_COLUMNS if by_phrase else CSV_COLUMNS
        headers = user_headers(user_columns, ours)
        flat = map(_with_site_name, _by_phrase(rows)) if by_phrase else (flatten(row.as_dict()) for row in rows)
        records = (with_user_columns(record, headers) for record in flat)
        if format == "csv":
            write_records(records, format, [*ours, *headers.values()], out)
        else:
            from sitegist.cli.output.workbook import write_workbook  # XlsxWriter is slow to import

            order = ours if by_phrase else WORKBOOK_COLUMNS
            write_workbook(records, [*order[:2], *headers.values(), *order[2:]], out.buffer, set(headers.values()))
    else:
        columns = ["id", "name", "rank", "phrase", "score", "pages"]
        write_records(_by_phrase(rows) if by_phrase else (row.as_dict() for row in rows), format, columns, out)


def write_results(results: Sequence[tuple[Row, dict[str, Any]]], format: str, columns: Sequence[str]) -> None:
    """Sites that a query has found, as CSV or JSON. Each has its own values, then its status and user's columns."""
    records = [
        identity(row)
        | values
        | {"status": row.status, "reason": row.reason, "topics": row.topics, "columns": row.columns}
        for row, values in results
    ]
    if format == "csv":
        ours = [*columns, "status", "reason", "site_name", "site_topic"]
        headers = user_headers((name for row, _ in results for name in row.columns), ours)
        topics = ({"site_topic": row.topics[0].topic if row.topics else ""} for row, _ in results)
        records = [
            with_user_columns(_with_site_name(record | topic), headers)
            for record, topic in zip(records, topics, strict=True)
        ]
        columns = [*ours, *headers.values()]
    write_records(records, format, columns)


def warn_of_missing_lists(rows: Iterable[Row], method: str, text: str) -> Iterator[Row]:
    """Pass the rows on, then say how many crawled sites have no list by this method."""
    missing = 0
    for row in rows:
        missing += bool(row.crawled_at and not row.phrases)
        yield row
    if missing:
        say_list_is_missing(missing, method, text)


def say_list_is_missing(sites: int, method: str, text: str) -> None:
    command = f"sitegist summarize --method {method} --text {text}"
    say(f"That list is not stored for {count(sites, 'site')}. `{command}` makes it.")


def _write_readable(rows: Iterator[Row], out: TextIO) -> None:
    first = list(islice(rows, 2))
    if len(first) == 1:
        write_site(first[0], out)
    else:
        for row in chain(first, rows):
            write_brief(row, out)


def _with_site_name(record: dict[str, Any]) -> dict[str, Any]:
    """In CSV, `name` may be one of the user's columns."""
    return record | {"site_name": record["name"]}


def _by_phrase(rows: Iterable[Row]) -> Iterator[dict[str, Any]]:
    """A site with no phrases still has one record, so that none goes missing."""
    for row in rows:
        site = identity(row) | {"status": row.status, "columns": row.columns}
        for rank, item in enumerate(row.phrases, 1):
            yield {**site, "rank": rank, "phrase": item.phrase, "score": item.score, "pages": item.pages}
        if not row.phrases:
            yield {**site, **dict.fromkeys(["rank", "phrase", "score", "pages"])}
