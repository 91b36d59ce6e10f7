"""`sitegist compare`: two summaries side by side."""

import sys

import click

from sitegist.cli.options import db_option, format_option


@click.command("compare")
@click.argument("a")
@click.argument("b")
@db_option
@format_option
def compare(a: str, b: str, db: str, format: str) -> None:
    """Show two sites' shared and distinctive phrases.

    \b
    Example:
      sitegist compare example.org example.net
    """
    from sitegist.cli.output import write_object, write_records
    from sitegist.cli.output.site import identity, title, write_text
    from sitegist.queries import Library

    with Library(db) as library:
        found = library.compare(a, b)
    groups = {"shared": found.shared, "only_a": found.only_a, "only_b": found.only_b}
    if format == "table":
        headings = "Shared", f"Only {title(found.a)}", f"Only {title(found.b)}"
        for heading, phrases in zip(headings, groups.values(), strict=True):
            click.secho(heading, bold=True)
            write_text("; ".join(phrases) or "(none)", sys.stdout, lead="  ")
            click.echo()
    elif format == "csv":
        records = ({"phrase": phrase, "group": group} for group, phrases in groups.items() for phrase in phrases)
        write_records(records, format)
    else:
        write_object({"a": identity(found.a), "b": identity(found.b), **groups})
