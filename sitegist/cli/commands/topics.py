"""`sitegist topics`: the topics, and how many sites each has."""

import click

from sitegist.cli.options import db_option, filter_options, format_option
from sitegist.messages import say


@click.command("topics")
@click.option("--all", "show_all", is_flag=True, help="Also list the topics that no site has.")
@filter_options
@db_option
@format_option
def topics(show_all: bool, db: str, format: str, **where: str) -> None:
    """Count the sites by their first topic.

    \b
    Examples:
      sitegist topics
      sitegist topics --list sites.csv --all
    """
    from sitegist.cli.output import write_records
    from sitegist.queries import Library, missing_vectors, unmet_filter

    with Library(db) as library:
        counts = library.topics(**where)
        if message := missing_vectors(library.store, where):
            say(message)
        elif not any(counts.values()):
            say(unmet_filter(library.store, where) or "No site has a topic.")
    records = ({"topic": topic, "sites": sites} for topic, sites in counts.items() if sites or show_all)
    write_records(records, format, ["topic", "sites"])
