"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

FORMATS = ("table", "json", "jsonl", "csv")
METHODS = ("gist", "tfidf", "kea", "cvalue", "sequitur")
TEXTS = ("narrative", "all")


def format_option_with(default: str | None) -> Callable[[Command], Command]:
    choice = click.Choice(FORMATS, case_sensitive=False)
    return click.option("--format", "format", type=choice, default=default, help="How to print the results.")


format_option = format_option_with("table")
db_option = click.option(
    "--db",
    metavar="PATH|URL",
    default="sitegist.db",
    envvar="SITEGIST_DB",
    show_envvar=True,
    help="A SQLite file or a postgresql:// URL.",
)
method_option = click.option(
    "--method", type=click.Choice(METHODS, case_sensitive=False), default="gist", help="The method that ranks phrases."
)
text_option = click.option(
    "--text", type=click.Choice(TEXTS, case_sensitive=False), default="narrative", help="The text that they come from."
)


def limit_option(default: int) -> Callable[[Command], Command]:
    sizes = click.IntRange(min=1, max=10**9)
    return click.option("--limit", type=sizes, default=default, metavar="N", help="How many sites to show at most.")


def filter_options(command: Command) -> Command:
    """Adds the fields of `storage.records.Filter` as keyword arguments."""
    for option in (
        click.option("--status", default="", metavar="STATUS", help="Only sites with this status, such as ok."),
        click.option("--language", default="", metavar="CODE", help="Only sites in this language, such as en."),
        click.option("--category", default="", metavar="PATH", help="Only this category and those below it."),
        click.option("--list", default="", metavar="NAME", help="Only rows of this list, such as sites.csv."),
    ):
        command = option(command)
    return command


def exit_status(summarised: int, total: int) -> int:
    """0 when every site has a summary, 3 when only some do, 1 when none does."""
    if not summarised:
        return 1
    return 0 if summarised == total else 3
