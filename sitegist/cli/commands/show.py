"""`sitegist show`: one site's summary, or the evidence for one phrase."""

import sys

import click

from crawler.outcomes import exit_status
from sitegist.cli.options import db_option, format_option, method_option, text_option, top_option


@click.command("show")
@click.argument("site", metavar="SITE", required=False)
@click.option(
    "--why",
    metavar="[PHRASE]",
    is_flag=False,
    flag_value="",
    help="Show the pages, sentences and ranks behind a phrase or, with none, the page behind each value of the entry.",
)
@click.option("--list", "in_list", metavar="FILE", help="The list whose row to show, if several have the site.")
@top_option
@method_option
@text_option
@db_option
@format_option
def show(
    site: str | None,
    why: str | None,
    in_list: str | None,
    top: int | None,
    method: str,
    text: str,
    db: str,
    format: str,
) -> None:
    """Show a site's summary.

    SITE is an id, an address or a name. The address of a section, such as example.org/news/,
    summarises the stored pages beneath it.

    \b
    Examples:
      sitegist show example.org
      sitegist show example.org --method kea --top 40
      sitegist show example.org --why
      sitegist show example.org --why "heat pumps"
    """
    from sitegist.cli.output import write_object, write_rows
    from sitegist.cli.output.rows import say_list_is_missing
    from sitegist.cli.output.why import write_explanation, write_sources
    from sitegist.queries import Library
    from sitegist.ranking.sections import site_and_section
    from sitegist.ranking.top import with_top

    if site is None:  # in `show --why SITE`, the option has taken the site for its phrase
        if not why:
            raise click.UsageError("Missing argument 'SITE'.")
        site, why = why, ""
    with Library(db) as library:
        row, section = site_and_section(library, site, "", in_list or "", method=method, text=text)
        if why is not None and section:
            raise click.UsageError(f"--why explains a whole site, and not a section. Leave out {section}.")
        if why is not None:
            explanation = library.why(site, why, list=in_list or "")
            sources = [each for each in library.sources(site, list=in_list or "") if not why or each.is_meant_by(why)]
            if is_phrase := bool(explanation.pages or explanation.ranks):
                write_explanation(row, explanation, format, sys.stdout)
            elif not sources:
                lack = "does not have that phrase" if why else "has given no entry; `sitegist summarize` may add one"
                raise click.ClickException(f"The stored text of {row.url} {lack}.")
            if sources and (format == "table" or not is_phrase):
                write_sources(row, sources, format, sys.stdout)
            return
        if section:
            from sitegist.ranking.config import RankingConfig  # loads NumPy
            from sitegist.ranking.stored import resummarize_one

            row = resummarize_one(library.store, row, RankingConfig.parse(method=method, text=text, top=top), section)
        else:
            (row,) = with_top([row], top, db, method, text)
    if format == "json":
        write_object(row.as_dict())
    else:
        write_rows([row], format)
    if row.crawled_at and not (row.phrases or section):
        say_list_is_missing(1, method, text)
    click.get_current_context().exit(exit_status(bool(row.phrases), 1))
