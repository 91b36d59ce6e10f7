"""`sitegist export`: every row of the lists, with its summary."""

from contextlib import closing
from itertools import chain, islice
from pathlib import Path

import click

from sitegist.cli.options import (
    FORMATS,
    db_option,
    filter_options,
    format_option_with,
    method_option,
    text_option,
    top_option,
)
from sitegist.messages import say
from storage.records import Filter

_FORMAT_BY_SUFFIX = {f".{name}": name for name in (*FORMATS, "xlsx")} | {".ndjson": "jsonl", ".txt": "table"}


@click.command("export")
@click.option("--by", type=click.Choice(["site", "phrase"]), default="site", help="What one row stands for.")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@top_option
@method_option
@text_option
@filter_options
@db_option
@format_option_with(None)
def export(
    by: str, output: Path | None, top: int | None, method: str, text: str, db: str, format: str | None, **where: str
) -> None:
    """Write all summaries as CSV, an Excel workbook, JSON or JSON Lines.

    Each row of your lists comes out with its id, category and other columns. The format is CSV, unless
    --format or the ending of the output file says otherwise.

    \b
    Examples:
      sitegist export -o sites.xlsx
      sitegist export --by phrase --category Top/Health > phrases.csv
      sitegist export --status ok --format jsonl
    """
    from sitegist.cli.output import write_rows
    from sitegist.cli.output.destination import open_output
    from sitegist.cli.output.rows import warn_of_missing_lists
    from sitegist.queries import Library, missed_by_filter, unmet_filter
    from sitegist.ranking.top import with_top

    if output == Path("-"):
        output = None
    format = format or _format_of(output)
    with Library(db) as library, closing(with_top(library.sites(method, text, **where), top, db, method, text)) as cut:
        columns = library.store.overview.user_columns(Filter(**where)) if format in ("csv", "xlsx") else None
        rows = warn_of_missing_lists(cut, method, text)
        first = list(islice(rows, 1))
        if message := missed_by_filter(library.store, where):
            say(message)
        if not first:
            say(unmet_filter(library.store, where) or "No stored site fits.")
        with open_output(output, library.store) as out:
            write_rows(chain(first, rows), format, by_phrase=by == "phrase", user_columns=columns, out=out)


def _format_of(output: Path | None) -> str:
    suffix = output.suffix.lower() if output else ".csv"
    if suffix not in _FORMAT_BY_SUFFIX:
        raise click.UsageError(f"End {output} with .xlsx, .csv, .json or .jsonl, or add --format.")
    return _FORMAT_BY_SUFFIX[suffix]
