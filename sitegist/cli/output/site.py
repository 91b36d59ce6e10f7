"""A site's summary, laid out for reading."""

import re
from collections.abc import Sequence
from typing import Any, TextIO

import click
from rich.cells import cell_len, set_cell_size

from extraction.results import Phrase
from sitegist.cli.output.tables import screen_width, wrap
from sitegist.messages import count, plain
from storage.records import OK, Row

WIDEST = 100  # columns of a paragraph
BAR, SHORTEST_BAR = 20, 3
_EIGHTHS = " ▏▎▍▌▋▊▉"


def write_site(row: Row, out: TextIO) -> None:
    """All of a summary: its sentences, and each phrase with its weight."""
    _write_heading(row, out)
    if row.final_url and row.final_url.rstrip("/") != row.url.rstrip("/"):
        write_text(f"Found at {row.final_url}", out, lead="  ", dim=True)
    write_user_columns(row, out)
    _write_entry(row, out)
    if row.social:
        write_text(" · ".join(row.social), out, lead="  ")
    if row.topics:
        write_text(", ".join(f"{each.topic} {each.score:.0%}" for each in row.topics), out, lead="  Topics: ")
    if sentences := [sentence for sentence in row.sentences if sentence != row.description]:
        click.echo(file=out)
        for sentence in sentences:
            write_text(sentence, out, lead="  • ")
    if row.phrases:
        click.echo(file=out)
        write_phrases(row.phrases, out)
    if row.notes:
        click.echo(file=out)
        for note in row.notes:
            write_text(note, out, lead="  Note: ", dim=True)


def write_user_columns(row: Row, out: TextIO) -> None:
    if filled := [f"{name}: {value}" for name, value in row.columns.items() if value]:
        write_text(" · ".join(filled), out, lead="  ", dim=True)


def write_failure(row: Row, out: TextIO) -> None:
    if row.status != OK:
        kept = " (the summary is from the last good crawl)" if row.crawled_at else ""
        write_text(row.state + kept, out, lead="  ", colour="yellow")


def write_brief(row: Row, out: TextIO) -> None:
    """The short form of a summary, for a list of many sites."""
    _write_heading(row, out)
    _write_entry(row, out)
    if row.topics:
        write_text(row.topics[0].topic, out, lead="  Topic: ")
    if row.phrases:
        write_text("; ".join(row.phrase_texts), out, lead="  ")
    for note in row.notes:
        write_text(note, out, lead="  Note: ", dim=True)
    click.echo(file=out)


def write_result(row: Row, text: str, out: TextIO, details: str = "", marked: Sequence[str] = ()) -> None:
    """A site that a query has found, with a line that says why."""
    write_title(row, out, " · ".join(filter(None, [details, row.category, *(each.topic for each in row.topics[:1])])))
    write_failure(row, out)
    write_user_columns(row, out)
    if text:
        write_text(text, out, lead="  ", marked=marked)
    click.echo(file=out)


def write_phrases(phrases: Sequence[Phrase], out: TextIO, counted: str = "page") -> None:
    texts = [plain(item.phrase) for item in phrases]
    counts = [count(item.pages, counted) for item in phrases]
    width, best = max(map(cell_len, texts)), max(item.score for item in phrases)
    bar_width = BAR
    if out.isatty():
        without_bar = f"{'':4}  {'':{width}}    {max(counts, key=len)}"
        bar_width = max(SHORTEST_BAR, min(BAR, screen_width() - len(without_bar)))
    for rank, (text, item, where) in enumerate(zip(texts, phrases, counts, strict=True), 1):
        weight = bar(item.score / best if best > 0 else 0, bar_width)
        cells = click.style(f"{rank:4}", dim=True), set_cell_size(text, width), weight, click.style(where, dim=True)
        click.echo("  ".join(cells), out)


def write_text(
    text: str, out: TextIO, lead: str = "", *, dim: bool = False, colour: str | None = None, marked: Sequence[str] = ()
) -> None:
    """Write a paragraph, indented after `lead`. It is wrapped on a screen and stays one line in a pipe."""
    lines = wrap(plain(text), min(screen_width(), WIDEST) - len(lead)) if out.isatty() else [plain(text)]
    text = ("\n" + " " * len(lead)).join(lines)
    if marked:
        words = "|".join(r"\s+".join(map(re.escape, word.split())) for word in sorted(marked, key=len, reverse=True))
        text = re.sub(
            f"(?<![A-Za-z])({words})(?![A-Za-z])", lambda found: click.style(found[0], "cyan", bold=True), text
        )
    click.secho(lead + text, out, dim=dim or None, fg=colour)


def write_title(row: Row, out: TextIO, details: str = "") -> None:
    click.echo(
        click.style(title(row), bold=True) + (click.style(f"  {plain(details)}", dim=True) if details else ""), out
    )


def title(row: Row) -> str:
    return plain("  ".join(dict.fromkeys(filter(None, [row.name, row.id, row.url]))))


def identity(row: Row) -> dict[str, Any]:
    """The keys that name a site in any record about it."""
    return {"id": row.id, "url": row.url, "name": row.name, "list": row.list, "category": row.category}


def bar(share: float, width: int = BAR, rest: str = " ") -> str:
    whole, part = divmod(round(8 * width * max(share, 0)), 8)
    return click.style(("█" * whole + _EIGHTHS[part]).rstrip().ljust(width, rest), fg="cyan")


def _write_entry(row: Row, out: TextIO) -> None:
    facts = [row.place, row.phone, row.email, "sells online" if row.sells_online else ""]
    for line in (row.description, " · ".join(filter(None, facts))):
        if line:
            write_text(line, out, lead="  ")


def _write_heading(row: Row, out: TextIO) -> None:
    facts = [row.category, row.language]
    if row.crawled_at:
        facts += [count(row.pages, "page"), f"crawled {row.crawled_at:%Y-%m-%d %H:%M} UTC"]
    write_title(row, out, " · ".join(filter(None, facts)))
    write_failure(row, out)
    if row.status == OK and row.reason:
        write_text(row.reason, out, lead="  ", dim=True)
