"""`sitegist phrases`: the key phrases of documents."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from crawler.outcomes import exit_status
from extraction.results import Phrase
from sitegist.cli.options import format_option
from sitegist.cli.ranking_options import COUNT, form_option, language_option, ranking_options, say_warnings
from sitegist.messages import say

if TYPE_CHECKING:
    from extraction.pages.page import Page
    from sitegist.documents.document import Document, Form


@click.command("phrases")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--top", type=COUNT, metavar="N", help="How many phrases.  [default: 10; all with --min-frequency]")
@click.option("--corpus", is_flag=True, help="Rank all the documents together, as one site.")
@click.option("--noun-phrases", is_flag=True, help="List every noun phrase, by Sequitur with its start rule.")
@form_option
@language_option
@ranking_options
@format_option
def phrases(
    files: tuple[str, ...],
    corpus: bool,
    noun_phrases: bool,
    form: "Form | None",
    language: str | None,
    format: str,
    **given: Any,
) -> None:
    """Find the key phrases of documents.

    A FILE holds text, HTML, or JSON Lines with "text" and perhaps "id" and "title". With no FILE, or -,
    standard input is read.

    \b
    Examples:
      sitegist phrases report.txt
      sitegist phrases chapters/*.html --corpus --method cvalue --top 25
      sitegist phrases abstracts.jsonl --format jsonl
    """
    from extraction.text.language import LanguageError
    from sitegist.documents.document import read_documents
    from sitegist.documents.keyphrases import EVERY, page_of, rank_together
    from sitegist.ranking.config import RankingConfig
    from userfiles import STDIN
    from userfiles.inputs import InputError

    if noun_phrases:
        given |= {"method": given["method"] or "sequitur", "start_rule": True}
    if noun_phrases or given["min_frequency"]:
        given["top"] = given["top"] or EVERY
    config = RankingConfig.parse(**given)
    if not files and sys.stdin.isatty():
        raise click.UsageError("Name a FILE, or pipe text in.")
    say_warnings()
    outcomes = Counter[bool]()

    def fail(error: InputError) -> None:
        outcomes[False] += 1
        say(str(error))

    def readable() -> Iterator[tuple["Document", "Page"]]:
        for file in files or [STDIN]:
            for document in read_documents(file, form, on_error=fail):
                try:
                    yield document, page_of(document, config)
                except InputError as error:
                    fail(error)

    def ranked() -> Iterator[tuple[str | int, list[Phrase]]]:
        groups = [list(readable())] if corpus else ([pair] for pair in readable())
        for group in filter(None, groups):
            first = group[0][0]
            origin = "the corpus" if corpus else first.origin
            try:
                found = rank_together([page for _, page in group], config, language or first.language)
            except LanguageError as error:
                fail(InputError(f"{origin}: {error}"))
                continue
            outcomes[bool(found)] += 1
            if not found:
                say(f"{origin}: {config.method} finds no phrase.")
            yield "corpus" if corpus else first.id, found

    _write(ranked(), format, corpus)
    click.get_current_context().exit(exit_status(outcomes[True], outcomes.total()))


def _write(results: Iterable[tuple[str | int, list[Phrase]]], format: str, with_pages: bool) -> None:
    from sitegist.cli.output.records import write_records

    keys = ["phrase", "score", "pages"] if with_pages else ["phrase", "score"]
    lists = ((id, [{key: getattr(item, key) for key in keys} for item in found]) for id, found in results)
    if format in ("json", "jsonl"):
        write_records(({"id": id, "phrases": found} for id, found in lists), format)
    else:
        rows = ({"id": str(id), "rank": rank, **item} for id, found in lists for rank, item in enumerate(found, 1))
        write_records(rows, format, ["rank", *keys] if with_pages else ["id", "rank", *keys])
