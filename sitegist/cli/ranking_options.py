"""The options of the commands that rank phrases. They arrive as keyword arguments for `RankingConfig.parse`."""

import warnings
from collections.abc import Callable
from typing import Any

import click

from sitegist.choices import METHODS
from sitegist.cli.options import Command, text_option
from sitegist.messages import say

COUNT = click.IntRange(min=1)
METHOD = click.Choice(METHODS, case_sensitive=False)


def _flag(*names: str, value: bool = True, help: str) -> Callable[[Command], Command]:
    """A flag whose value is None unless it is given, like every other option here."""

    def convert(_context: click.Context, _parameter: click.Parameter, given: bool) -> bool | None:
        return value if given else None

    return click.option(*names, is_flag=True, callback=convert, help=help)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


language_option = click.option(
    "--language", metavar="CODE", help="The language of the text, such as fr.  [default: detected]"
)
form_option = click.option(
    "--input", "form", type=click.Choice(["text", "html", "jsonl"]), help="What the files hold, if their names mislead."
)
profile_option = click.option(
    "--profile", type=click.Choice(["default", "paper"]), help="paper: prepare the text as the 2005 paper did."
)
stop_list_option = click.option("--stop-list", metavar="FILE", help="More stop words and phrases, one a line.")
candidates_option = click.option(
    "--candidates", type=click.Choice(["paper", "nouns"]), help="tfidf, kea: their own candidates, or noun groups."
)
method_options = _together(
    profile_option,
    stop_list_option,
    _flag("--drop-web-phrases", help='Strike out wording such as "read more" first.'),
    _flag("--keep-fragments", help="kea, cvalue, sequitur: list pieces that never stand alone."),
    click.option("--aggregate", type=click.Choice(["f", "W", "A"]), help="tfidf, kea: how pages' lists are joined."),
    click.option("--pages-counted", type=click.Choice(["containing", "top"]), help="tfidf, kea: what f counts."),
    candidates_option,
    click.option("--kea-model", "--model", metavar="FILE", help="tfidf, kea: a model from `sitegist train`."),
    _flag("--no-context", "context", value=False, help="cvalue: plain C-value, not NC-value."),
    click.option("--min-words", type=COUNT, metavar="N", help="sequitur, frequency: shortest phrase.  [default: 2]"),
    click.option("--max-words", type=COUNT, metavar="N", help="sequitur, frequency: longest phrase.  [default: 6]"),
    click.option("--min-frequency", type=COUNT, metavar="N", help="sequitur, frequency: fewest occurrences."),
    _flag("--start-rule", help="sequitur: also phrases that are not repeated."),
)
ranking_options = _together(
    click.option("--method", type=METHOD, help="How to rank.  [default: gist; cvalue with --profile paper]"),
    text_option,
    method_options,
)


def say_warnings() -> None:
    """Until this command ends, show a warning as a plain message."""
    click.get_current_context().with_resource(warnings.catch_warnings())
    warnings.showwarning = lambda message, *_where, **_more: say(str(message))
