"""The front page. It carries the rows as data, which `assets/report.js` filters and shows."""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sitegist.queries.category import common_phrases
from sitegist.report.directory import Directory, Entry
from sitegist.report.rendering import notice, render, short, status_name
from storage.layout import CSV_COLUMNS, flatten, user_headers, with_user_columns
from storage.records import NOT_FAILED, Row
from userfiles.escaping import as_cell, escape_formula, plain

THEMES = 6  # phrases under a category's name
_MAX_COLUMN_CHARACTERS = 300  # of each, for the filter to search


def index_page(directory: Directory) -> str:
    rows = [entry.row for entry in directory.entries]
    by_category = defaultdict(list)
    for entry in directory.entries:
        by_category[entry.category].append(entry.row)
    return render(
        "index.html",
        entries=directory.entries,
        has_map=bool(directory.regions),
        pages=sum({row.site: row.pages for row in rows}.values()),
        failed=sum(row.status not in NOT_FAILED for row in rows),
        last_crawl=max((row.checked_at for row in rows if row.checked_at), default=None),
        data={
            "sites": list(map(_site, directory.entries)),
            "regions": [region._asdict() for region in directory.regions],
            "themes": [[category, _themes(members)] for category, members in by_category.items() if category],
            "statuses": [[status, status_name(status)] for status in sorted({row.status for row in rows})],
        },
    )


def csv_script(entries: Sequence[Entry], columns: Sequence[str]) -> str:
    """A script with the CSV header and each row's line, as `export` writes them. It is loaded only to save a CSV file.

    A page that was opened as a file may load scripts, but may read no other file.
    """
    headers = user_headers(columns, CSV_COLUMNS)
    names = [*CSV_COLUMNS, *headers.values()]
    records = ((entry.page, with_user_columns(flatten(entry.row.as_dict()), headers)) for entry in entries)
    lines = {page: _csv_line(map(record.get, names)) for page, record in records}
    return f"var csv = {json.dumps({'header': _csv_line(names), 'lines': lines}, ensure_ascii=False)};"


def _csv_line(values: Iterable[Any]) -> str:
    csv.writer(line := io.StringIO()).writerow(escape_formula(as_cell(value)) for value in values)
    return line.getvalue()


def _site(entry: Entry) -> dict[str, Any]:
    """A row for the script. Empty values are left out."""
    row, warning = entry.row, notice(entry)
    texts = {
        "page": entry.page,
        "name": short(row.label),
        "id": row.id if row.name and row.id != row.url else "",
        "address": short(row.url),
        "movedTo": short(row.final_url) if row.final_url and short(row.final_url) != short(row.url) else "",
        "description": row.description,
        "place": row.place,
        "phrases": " · ".join(row.phrase_texts),
        "related": " ".join(entry.related_words),
        "topic": row.topics[0].topic if row.topics else "",
        "category": entry.category,
        "group": entry.group,
        "status": row.status,
        "language": row.language,
        "country": row.country,
        "list": row.list,
    }
    more = [
        *(sentence for sentence in row.sentences if sentence != row.description),
        *(value[:_MAX_COLUMN_CHARACTERS] for value in row.columns.values() if value),
    ]
    values = {name: plain(text) for name, text in texts.items() if text} | {
        "more": list(map(plain, more)),
        "notice": warning and list(map(plain, (warning.label, warning.reason, warning.details))),
        "trouble": warning and warning.is_trouble,
        "failed": row.status not in NOT_FAILED,
        "point": entry.point,
    }
    return {name: value for name, value in values.items() if value}


def _themes(rows: Iterable[Row]) -> list[str]:
    """The best of the phrases that several sites of a category share."""
    summaries = {row.site: row.phrase_texts for row in rows}
    return [common.phrase for common in common_phrases(summaries.values()) if common.sites > 1][:THEMES]
