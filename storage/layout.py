"""A row as flat columns: the one CSV layout, and the `site_*` columns that it shares with the SQL view."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from datetime import datetime
from typing import Any, NamedTuple

from extraction.results import SiteFields


class SiteColumn(NamedTuple):
    """The column for one of the `SiteFields`. Its prefix leaves names such as `description` to the user's own lists."""

    field: str
    key: str  # for a list of records, the key of the first record that the column shows; else empty

    @property
    def name(self) -> str:
        return f"site_{self.key or self.field}"

    def value(self, row: Mapping[str, Any]) -> Any:
        value = row.get(self.field)
        return value[0][self.key] if value and self.key else value


SITE_COLUMNS = [
    SiteColumn(each.name, each.metadata.get("first", ""))
    for each in fields(SiteFields)
    if each.name != "sentences"  # its column has no prefix
]
CSV_COLUMNS = [
    *("id", "url", "list", "category", "status", "reason", "language", "pages", "crawled_at"),
    *("summary", "sentences", "notes", "final_url"),
    *(column.name for column in SITE_COLUMNS),
]
_ENTRY_FIRST = ["id", "url", "category", "site_name", "site_description", *(column.name for column in SITE_COLUMNS)]
WORKBOOK_COLUMNS = list(dict.fromkeys([*_ENTRY_FIRST, "summary", "sentences", "status", "reason", *CSV_COLUMNS]))


def flatten(row: Mapping[str, Any]) -> dict[str, Any]:
    """The result of `Row.as_dict` or `Row.as_item`, with a value for each of the `CSV_COLUMNS`."""
    flat = {"summary": phrase_texts(row["phrases"])}
    flat |= {column.name: column.value(row) for column in SITE_COLUMNS}
    record: dict[str, Any] = {**flat, **row}
    for name in ("sentences", "notes"):
        if isinstance(row.get(name), list):
            record[name] = " ".join(row[name])
    if isinstance(row.get("crawled_at"), str):
        with suppress(ValueError):  # a pipeline may have written it in another way
            record["crawled_at"] = datetime.fromisoformat(row["crawled_at"])
    return record


def phrase_texts(phrases: Iterable[Any]) -> list[Any]:
    """A Scrapy pipeline may already have reduced each phrase to its text."""
    return [item.get("phrase") if isinstance(item, dict) else item for item in phrases]


def user_headers(user_columns: Iterable[str], taken: Sequence[str]) -> dict[str, str]:
    """The header of each of the lists' own columns: its name or, if that is taken, one such as `list_status`."""
    names, headers = dict.fromkeys(user_columns), dict[str, str]()
    for name in names:
        header = name
        while header in taken or header in headers.values() or (header != name and header in names):
            header = f"list_{header}"
        headers[name] = header
    return headers


def with_user_columns(record: Mapping[str, Any], headers: Mapping[str, str]) -> dict[str, Any]:
    """The record with each of its `columns` under its header."""
    return {**record, **{header: record["columns"].get(name) for name, header in headers.items()}}
