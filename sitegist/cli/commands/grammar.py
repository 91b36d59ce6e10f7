"""`sitegist grammar`: a document's Sequitur grammar."""

from typing import TYPE_CHECKING

import click

from sitegist.cli.options import format_option
from sitegist.cli.ranking_options import COUNT, form_option, language_option
from sitegist.messages import plain

if TYPE_CHECKING:
    from sitegist.documents.document import Form
    from sitegist.documents.grammar import Symbols


@click.command("grammar")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--symbols",
    type=click.Choice(["nouns", "words", "characters"]),
    default="nouns",
    help="With nouns, all but nouns, adjectives and conjunctions become the delimiter |.",
)
@click.option("--top", type=COUNT, metavar="N", help="Only the N most frequent rules, without the start rule.")
@form_option
@language_option
@format_option
def grammar(
    files: tuple[str, ...], symbols: "Symbols", top: int | None, form: "Form | None", language: str | None, format: str
) -> None:
    """Print the Sequitur grammar of documents.

    Each rule comes with its frequency and its expansion. A FILE may be - for standard input.

    \b
    Examples:
      sitegist grammar report.txt --top 20
      echo abcbabcbabcabc | sitegist grammar - --symbols characters
    """
    from sitegist.cli.output.records import write_records
    from sitegist.documents.document import read_documents
    from sitegist.documents.grammar import grammar as grammar_of
    from sitegist.documents.keyphrases import chosen_text, page_of
    from sitegist.ranking.config import RankingConfig

    config = RankingConfig("sequitur")
    pages = [page_of(document, config) for file in files for document in read_documents(file, form)]
    found = grammar_of("\n\n".join(text for page in pages for text in chosen_text(page, config)), symbols, language)
    join = list if format in ("json", "jsonl") else " ".join
    records = (
        {
            "rule": rule.name,
            "frequency": rule.frequency,
            "symbols": join(rule.symbols),
            "expansion": join(rule.expansion),
        }
        for rule in (found[1 : top + 1] if top else found)
    )
    if format != "table":
        write_records(records, format)
        return
    for record in records:  # the start rule is too long for a column
        about = "" if record["rule"] == "S" else f"   ({record['frequency']} times: {record['expansion']})"
        click.echo(plain(f"{record['rule']} -> {record['symbols']}{about}"))
