"""`sitegist export`: every row of the lists, with its summary."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TextIO

import click

from sitegist.cli.options import FORMATS, db_option, filter_options, format_option_with, method_option, text_option
from sitegist.cli.terminal import say

_FORMAT_BY_SUFFIX = {f".{name}": name for name in FORMATS} | {".ndjson": "jsonl", ".txt": "table"}


@click.command("export")
@click.option("--by", type=click.Choice(["site", "phrase"]), default="site", help="What one row stands for.")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@method_option
@text_option
@filter_options
@db_option
@format_option_with(None)
def export(by: str, output: Path | None, method: str, text: str, db: str, format: str | None, **where: str) -> None:
    """Write all summaries as CSV, JSON or JSON Lines.

    Each row of your lists comes out with its id, category and other columns. The format is CSV, unless
    --format or the ending of the output file says otherwise.

    \b
    Examples:
      sitegist export -o summaries.csv
      sitegist export --by phrase --category Top/Health > phrases.csv
      sitegist export --status ok --format jsonl
    """
    from sitegist.cli.output import write_rows
    from sitegist.queries import Library
    from storage.records import Filter

    if output and not format and output.suffix.lower() not in _FORMAT_BY_SUFFIX:
        raise click.UsageError(f"Cannot tell a format from the name {output.name}; add --format.")
    format = format or (_FORMAT_BY_SUFFIX[output.suffix.lower()] if output else "csv")
    with Library(db) as library:
        columns = library.store.overview.user_columns(Filter(**where)) if format == "csv" else None
        rows = library.sites(method, text, **where)
        if (first := next(rows, None)) is None:
            say("No stored site fits.")
        with _opened(output) as out:
            write_rows(
                chain([first] if first else [], rows), format, by_phrase=by == "phrase", user_columns=columns, out=out
            )


@contextmanager
def _opened(path: Path | None) -> Iterator[TextIO | None]:
    """A file that takes the place of an earlier one only once it is whole."""
    if path is None or str(path) == "-":
        yield None
    elif path.exists() and not path.is_file():  # a pipe or a device
        with path.open("w", encoding="utf-8") as out:
            yield out
    else:
        _check_replaceable(path := path.resolve())
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            with draft.open("w", encoding="utf-8") as out:
                if path.exists():
                    draft.chmod(path.stat().st_mode)
                yield out
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _check_replaceable(path: Path) -> None:
    if not path.parent.is_dir():
        raise click.UsageError(f"There is no folder {path.parent}.")
    if path.exists():
        with path.open("r+b") as file:
            if file.read(15) == b"SQLite format 3":
                raise click.UsageError(f"{path} is a database; write the export to another file.")
