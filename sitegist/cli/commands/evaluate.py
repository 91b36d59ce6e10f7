"""`sitegist evaluate`: measure phrases against gold ones, or by a study with raters."""

from dataclasses import asdict
from typing import Any

import click
from msgspec import to_builtins

from sitegist.cli.options import db_option, format_option
from sitegist.cli.ranking_options import COUNT, METHOD, language_option, method_options, say_warnings
from sitegist.messages import count, say

_SCALE = "1 not, 2 poorly, 3 fairly, 4 well, 5 strongly related to the site's essential topic"


@click.group("evaluate")
def evaluate() -> None:
    """Measure phrases as the papers do.

    \b
    Examples:
      sitegist evaluate gold labelled.jsonl --method kea
      sitegist evaluate sheet study example.org example.net --raters 3
      sitegist evaluate ratings study
    """


@evaluate.command("gold")
@click.argument("files", metavar="GOLD...", nargs=-1, required=True)
@click.option("--method", "methods", type=METHOD, multiple=True, help="May be repeated.  [default: gist]")
@click.option("--predictions", metavar="FILE", multiple=True, help='Score JSON Lines with "id" and "phrases".')
@click.option("--at", "cutoffs", type=COUNT, metavar="N", multiple=True, help="A cut-off.  [default: 5 to 100]")
@click.option("--multiword", is_flag=True, help="Leave out one-word phrases, gold and found, as Liu does.")
@language_option
@method_options
@format_option
def gold(
    files: tuple[str, ...],
    methods: tuple[str, ...],
    predictions: tuple[str, ...],
    cutoffs: tuple[int, ...],
    format: str,
    **options: Any,
) -> None:
    """Precision, recall and F against known key phrases.

    GOLD is JSON Lines with "text" and "keyphrases", or a text or HTML file whose phrases stand in a .key
    file of the same name. Methods are shown beside Liu's baseline, noun phrases by frequency.

    \b
    Examples:
      sitegist evaluate gold labelled.jsonl --method sequitur --multiword
      sitegist evaluate gold labelled.jsonl --predictions other-tool.jsonl --at 10
    """
    from sitegist.cli.output.records import write_records
    from sitegist.evaluation import matching

    if not methods and not predictions:
        methods = ("gist",)
    names = list(dict.fromkeys([*methods, matching.BASELINE])) if methods else []
    scores = matching.evaluate(files, names, predictions=predictions, cutoffs=cutoffs or matching.CUTOFFS, **options)
    write_records(map(asdict, scores), format)


@evaluate.command("sheet")
@click.argument("folder")
@click.argument("sites", metavar="[SITE]...", nargs=-1)
@click.option(
    "--list",
    "lists",
    metavar="METHOD/TEXT",
    multiple=True,
    help="A list to rate; TEXT is narrative, all or no-web. May be repeated.  [default: the paper's six]",
)
@click.option("--raters", type=click.IntRange(1, 1000), default=1, metavar="N", help="How many sheets to write.")
@click.option("--seed", type=int, default=0, metavar="N", help="Seed of the shuffling.")
@click.option("--top", type=COUNT, metavar="N", help="Phrases in each list.  [default: 25]")
@method_options
@db_option
def sheet(folder: str, sites: tuple[str, ...], lists: tuple[str, ...], **options: Any) -> None:
    """Write blind, shuffled rating sheets for stored sites.

    FOLDER gets a CSV file for each rater, and key.json, which the raters must not see.

    \b
    Examples:
      sitegist evaluate sheet study --raters 5
      sitegist evaluate sheet study example.org --list gist --list kea/all
    """
    from sitegist.evaluation.study import PAPER_LISTS, write_study

    sheets = write_study(folder, sites, lists or PAPER_LISTS, **options)
    say(f"Wrote {count(len(sheets), 'sheet')} and the key to {folder}. Ratings are {_SCALE}.")


@evaluate.command("ratings")
@click.argument("folder")
@click.argument("sheets", metavar="[SHEET]...", nargs=-1)
@click.option(
    "--part",
    type=click.Choice(["lists", "anova", "agreement"]),
    help="Print only this table.  [default: all; lists for CSV]",
)
@format_option
def ratings(folder: str, sheets: tuple[str, ...], part: str | None, format: str) -> None:
    """Report on filled rating sheets.

    Gives acceptable percentage and quality value with their variances, pairwise repeated-measures ANOVA
    and rater agreement. FOLDER holds the study's key, and its sheets (CSV or workbooks) unless they are named.

    \b
    Examples:
      sitegist evaluate ratings study
      sitegist evaluate ratings study returned/*.csv --part anova --format csv
    """
    from sitegist.cli.output.records import write_object, write_records
    from sitegist.evaluation.ratings import read_study

    say_warnings()
    result = to_builtins(read_study(folder, sheets))
    tables = result | {"agreement": [result["agreement"]] if result["agreement"] else []}
    if part or format == "csv":
        write_records(tables[part or "lists"], format)
    elif format != "table":
        write_object(result)
    else:
        for row in tables["anova"]:
            row["significant"] = "at 1%" if row["p"] <= 0.01 else "at 5%" if row["p"] <= 0.05 else ""
        for name, title, lacking in (
            ("lists", "Lists", ""),
            ("anova", "\nRepeated-measures ANOVA, b against a", "It needs two lists, and two raters or sites."),
            ("agreement", "\nRater agreement, by Krippendorff's alpha", "No phrase has two raters."),
        ):
            click.echo(title)
            if tables[name]:
                write_records(tables[name], format)
            else:
                click.echo(lacking)
