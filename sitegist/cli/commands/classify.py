"""`sitegist classify`: categories for the rows that have none."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click
from msgspec import to_builtins

from sitegist.cli.options import db_option, filter_options, format_option
from sitegist.messages import count, say
from storage.layout import user_headers, with_user_columns
from storage.records import Filter

if TYPE_CHECKING:
    from sitegist.queries.classify import Classification, FiledRow

# No column is called `category`, so that running the CSV as a list does not take the suggestions for the user's own.
_SUGGESTION_COLUMNS = [[f"{name}{end}" for name in ("suggestion", "score", "phrases")] for end in ("", "_2", "_3")]
_CSV_COLUMNS = ["id", "url", "list", "status", *(name for names in _SUGGESTION_COLUMNS for name in names), "note"]
_TABLE_COLUMNS = ["id", "suggestion", "score", "phrases", "or_else"]


@click.command("classify")
@click.option(
    "--categories",
    metavar="FILE",
    help="The categories to choose from: `name` or `name: description` on each line, or a CSV file or workbook.",
)
@filter_options
@db_option
@format_option
def classify(categories: str | None, db: str, format: str, **where: str) -> None:
    """Suggest categories for the rows that have none.

    It learns from the rows of all lists that have a category, and from the categories' names. --category limits the
    categories, and the other filters choose the rows to file. Nothing is changed.

    \b
    Examples:
      sitegist classify
      sitegist classify --list new.csv --format csv > filed.csv
      sitegist classify --categories sectors.txt
    """
    from sitegist.cli.output import write_records
    from sitegist.queries import Library, missing_vectors, unmet_filter

    of_rows = where | {"category": ""}
    with Library(db) as library:
        classification = library.classify(categories or None, **where)
        if message := missing_vectors(library.store, {}):
            say(message)
        say(_about(classification))
        rows = _or_say(classification, unmet_filter(library.store, of_rows))
        if format == "table":
            write_records(map(_for_table, rows), format, _TABLE_COLUMNS)
        elif format == "csv":
            headers = user_headers(library.store.overview.user_columns(Filter(**of_rows)), _CSV_COLUMNS)
            records = (with_user_columns(_flat(filed), headers) for filed in rows)
            write_records(records, format, [*_CSV_COLUMNS, *headers.values()])
        else:
            write_records(map(_record, rows), format)


def _about(classification: "Classification") -> str:
    text = f"{len(classification.categories):,} categories and {count(classification.examples, 'example')}."
    if unused := classification.unused_examples:
        text += f" Not used: {count(unused, 'site')} filed under other categories."
    if not (accuracy := classification.accuracy):
        return f"{text} The names alone decide, so accuracy is unknown. A few filed rows of each would improve it."
    return (
        f"{text} Cross-validated accuracy on {accuracy.examples:,} of them: {accuracy.first:.0%} for the first "
        f"suggestion, and {accuracy.any:.0%} for any of the three."
    )


def _or_say(rows: Iterable["FiledRow"], message: str | None) -> Iterator["FiledRow"]:
    """Pass the rows on, and say why if there are none."""
    filed = None
    for filed in rows:
        yield filed
    if filed is None:
        say(message or "No row is without a category, so there is nothing to file.")


def _record(filed: "FiledRow") -> dict[str, Any]:
    row = filed.row
    note = "" if filed.categories else "none fits" if row.phrases else f"no summary ({row.state})"
    record = {"id": row.id, "url": row.url, "categories": to_builtins(filed.categories), "note": note}
    return record | {"list": row.list, "status": row.status, "columns": row.columns}


def _flat(filed: "FiledRow") -> dict[str, Any]:
    record = _record(filed)
    for names, each in zip(_SUGGESTION_COLUMNS, filed.categories, strict=False):
        record |= zip(names, (each.category, each.score, each.phrases), strict=True)
    return record


def _for_table(filed: "FiledRow") -> dict[str, Any]:
    record = _flat(filed)
    if not filed.categories:
        return record | {"suggestion": f"({record['note'].partition(' (')[0]})", "phrases": _clue(filed)}
    others = [f"{each.category} {each.score:.2f}" for each in filed.categories[1:]]
    return record | {"score": f"{record['score']:.2f}", "or_else": others}


def _clue(filed: "FiledRow") -> list[str]:
    """What helps the user to file the row: the site's first phrases, or why it has none."""
    return [item.phrase for item in filed.row.phrases[:3]] or [filed.row.state]
