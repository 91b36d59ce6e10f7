"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from sitegist.choices import METHODS, TEXTS

Command = TypeVar("Command", bound=Callable[..., Any])

FORMATS = ("table", "json", "jsonl", "csv")
NO_LIMIT = 10**9  # more than any database holds, and still a number that SQL takes
_FILTERS = {
    "--list": ("FILE", "Only rows of the list with this path or name."),
    "--category": ("PATH", "Only this category and those below it."),
    "--language": ("CODE", "Only sites in this language, such as en."),
    "--status": ("STATUS", "Only sites with this status, such as ok; failed stands for every kind of failure."),
    "--topic": ("NAME", "Only sites of this topic, such as Health or Health/Dentistry."),
    "--country": ("CODE", "Only sites whose owner is in this country, such as DE."),
}
_SINGLE_FILTERS = ("--list", "--category")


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
    "--text", type=click.Choice(TEXTS, case_sensitive=False), default="narrative", help="Where phrases are taken from."
)
top_option = click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many phrases to print. Above 25, the stored pages are ranked again.  [default: 25]",
)


def limit_option(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--limit",
        type=click.IntRange(min=1),
        default=default,
        callback=lambda _context, _parameter, limit: min(limit, NO_LIMIT),
        metavar="N",
        help="How many sites to show at most.",
    )


def filter_options(command: Command) -> Command:
    """Adds the fields of `storage.records.Filter` as keyword arguments."""
    for flag, (metavar, description) in reversed(_FILTERS.items()):
        description += "" if flag in _SINGLE_FILTERS else " May be repeated."
        command = click.option(flag, multiple=True, callback=_one_filter, metavar=metavar, help=description)(command)
    return command


def _one_filter(_context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str:
    """All the values of a repeated option, as the alternatives of one filter."""
    from crawler.outcomes import Outcome
    from storage.records import FAILED, NOT_FAILED, alternatives

    values = tuple(dict.fromkeys(filter(None, values)))
    if len(values) > 1 and option.opts[0] in _SINGLE_FILTERS:
        raise click.BadParameter("it can be given only once.")
    joined = ",".join(values)
    if option.name == "status" and "," in joined:  # the others' sites would hide that one is mistyped
        for status in alternatives(joined):
            if status not in (FAILED, *NOT_FAILED, *Outcome):
                raise click.BadParameter(f"there is no status {status!r}. `sitegist status` lists those that occur.")
    return joined
