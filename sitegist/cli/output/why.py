"""The evidence for a phrase, or for the values of an entry."""

from collections.abc import Sequence
from typing import TextIO

import click
from msgspec import to_builtins

from sitegist.cli.output.records import write_object, write_records
from sitegist.cli.output.site import title, write_text, write_title
from sitegist.messages import count, plain
from sitegist.queries.why import Explanation, FieldSource
from storage.records import Row
from userfiles.escaping import as_cell

PAGES_SHOWN = 10


def write_sources(row: Row, sources: Sequence[FieldSource], format: str, out: TextIO) -> None:
    if format == "table":
        write_title(row, out)
        for source in sources:
            value = {True: "yes", False: "no"}[source.value] if isinstance(source.value, bool) else source.value
            write_text(str(as_cell(value)), out, lead=f"  {source.field.replace('_', ' '):14}")
            write_text(source.page_url, out, lead=" " * 16, dim=True)
    else:
        records = ({"id": row.id, "url": row.url, **to_builtins(source)} for source in sources)
        write_records(records, format, ["id", "url", "field", "value", "page_url"], out)


def write_explanation(row: Row, why: Explanation, format: str, out: TextIO) -> None:
    record = {"id": row.id, "url": row.url, **to_builtins(why)}
    if format == "csv":
        write_records([record | {"sentences": [mention.sentence for mention in why.sentences]}], format, out=out)
        return
    if format != "table":
        write_object(record, out)
        return
    click.echo(click.style(plain(why.phrase), bold=True) + click.style(f"  {title(row)}", dim=True), out)
    ranks = " · ".join(f"{method} {rank}" for method, rank in why.ranks.items())
    write_text(ranks or "none: no method lists it", out, lead="  Rank: ")
    for mention in why.sentences:
        click.echo(file=out)
        write_text(mention.sentence, out, lead="  • ")
        write_text(mention.page_url, out, lead="    ", dim=True)
    click.secho(f"\n  On {count(why.page_count, 'page')}", out, bold=True)
    for url in why.pages[:PAGES_SHOWN]:
        click.echo(f"    {plain(url)}", out)
    if more := why.page_count - len(why.pages[:PAGES_SHOWN]):
        hint = "; --format json lists all" if len(why.pages) == why.page_count else ""
        click.secho(f"    and {more:,} more{hint}", out, dim=True)
