"""The evidence for a phrase."""

from typing import TextIO

import click
from msgspec import to_builtins

from sitegist.cli.output.records import write_object, write_records
from sitegist.cli.output.site import title, write_text
from sitegist.messages import count, plain
from sitegist.queries.why import Explanation
from storage.records import Row

PAGES_SHOWN = 10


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
    click.secho(f"\n  On {count(len(why.pages), 'page')}", out, bold=True)
    for url in why.pages[:PAGES_SHOWN]:
        click.echo(f"    {plain(url)}", out)
    if len(why.pages) > PAGES_SHOWN:
        click.secho(f"    and {len(why.pages) - PAGES_SHOWN:,} more; --format json lists all", out, dim=True)
