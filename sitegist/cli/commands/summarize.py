"""`sitegist summarize`: rank the phrases of stored pages again."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

import click

from crawler.outcomes import exit_status
from sitegist.cli.options import db_option, filter_options, format_option
from sitegist.cli.ranking_options import COUNT, ranking_options
from sitegist.messages import say
from storage.records import Filter, Row


@click.command("summarize")
@click.argument("sites", metavar="[SITE]...", nargs=-1)
@click.option("--top", type=COUNT, metavar="N", help="How many phrases.  [default: 25]")
@click.option(
    "--section",
    default="",
    show_default=False,
    metavar="PATH",
    help="Read only the pages beneath this path, such as /news/.",
)
@ranking_options
@filter_options
@db_option
@format_option
def summarize(sites: tuple[str, ...], section: str, db: str, format: str, **given: Any) -> None:
    """Summarise stored pages again, with no requests.

    A SITE is an id, an address or a name; with none, all sites are summarised. The list is stored under its
    method and text. With any other ranking option it is only printed, and so is the summary of a section,
    which a SITE such as example.org/news/ also names.

    \b
    Examples:
      sitegist summarize example.org --method kea --text all
      sitegist summarize example.org --method tfidf --profile paper
      sitegist summarize example.org --section /news/
      sitegist summarize --top 10 --format csv
    """
    from sitegist.cli.output import write_rows
    from sitegist.queries import Library, unmet_filter
    from sitegist.ranking.config import RankingConfig
    from sitegist.ranking.sections import site_and_section
    from sitegist.ranking.stored import resummarize

    where = {name: given.pop(name) for name in Filter.__struct_fields__}
    config = RankingConfig.parse(**given)
    outcomes = Counter[bool]()

    def counted(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            outcomes[bool(row.phrases)] += 1
            if sites and row.crawled_at and not row.pages:  # it has no such section
                say(f"{row.url}: {' '.join(row.notes)}")
                continue
            if row.crawled_at and row.pages and not row.phrases:
                text = "narrative text; try --text all" if config.text == "narrative" else "text"
                say(f"{row.url}: {config.method} finds no phrase in its {text}.")
            yield row

    with Library(db) as library:
        named = [site_and_section(library, name, section, where["list"]) for name in sites]
        groups = groupby(named or ((row, section) for row in library.sites(**where)), itemgetter(1))
        rows = (resummarize(library.store, map(itemgetter(0), group), config, part) for part, group in groups)
        columns = library.store.overview.user_columns(Filter(**where)) if format == "csv" and not sites else None
        write_rows(counted(chain.from_iterable(rows)), format, user_columns=columns)
        if not outcomes:
            say(unmet_filter(library.store, where) or "No stored site fits.")
    click.get_current_context().exit(exit_status(outcomes[True], outcomes.total()))
