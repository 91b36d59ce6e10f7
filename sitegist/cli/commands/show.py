"""`sitegist show`: one site's summary, or the evidence for one phrase."""

import sys

import click

from crawler.outcomes import exit_status
from sitegist.cli.options import db_option, format_option, method_option, text_option


@click.command("show")
@click.argument("site")
@click.option("--why", metavar="PHRASE", help="Show the pages, sentences and ranks behind a phrase.")
@click.option("--list", "in_list", metavar="FILE", help="The list whose row to show, if several have the site.")
@method_option
@text_option
@db_option
@format_option
def show(site: str, why: str | None, in_list: str | None, method: str, text: str, db: str, format: str) -> None:
    """Show a site's summary.

    SITE is an id or an address.

    \b
    Examples:
      sitegist show example.org
      sitegist show example.org --method kea
      sitegist show example.org --why "heat pumps"
    """
    from sitegist.cli.output import write_object, write_rows
    from sitegist.cli.output.rows import say_list_is_missing
    from sitegist.cli.output.why import write_explanation
    from sitegist.queries import Library

    with Library(db) as library:
        row = library.site(site, method, text, list=in_list or "")
        if why is not None:
            explanation = library.why(site, why, list=in_list or "")
            if not explanation.pages and not explanation.ranks:
                raise click.ClickException(f"The stored text of {row.url} does not have that phrase.")
            write_explanation(row, explanation, format, sys.stdout)
            return
    if format == "json":
        write_object(row.as_dict())
    else:
        write_rows([row], format)
    if row.crawled_at and not row.phrases:
        say_list_is_missing(1, method, text)
    click.get_current_context().exit(exit_status(bool(row.phrases), 1))
