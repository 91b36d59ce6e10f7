"""`sitegist demo`."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

import click

from sitegist.cli.options import format_option
from sitegist.messages import say


@click.command()
@click.option(
    "--db",
    metavar="PATH|URL",
    envvar="SITEGIST_DB",
    show_envvar=True,
    help="Keep the demo site in this database, not in a temporary one.",
)
@format_option
def demo(db: str | None, format: str) -> None:
    """Summarise a small built-in site. Needs no network.

    \b
    Examples:
      sitegist demo
      sitegist demo --db demo.db --format json
    """
    from sitegist.cli.output import write_rows
    from sitegist.demo import crawl_demo

    say("Crawling Tollowmere Nursery, an invented business whose site is served from this computer.")
    say("")
    place = db or str(Path(tempfile.mkdtemp(prefix="sitegist-"), "demo.db"))
    row = crawl_demo(place)
    if not row.phrases:
        raise click.ClickException(f"the demo site has no summary ({row.status}): {row.reason}")
    write_rows([row], format)

    option = _db_option(place)
    report = "demo-report" if db else str(Path(place).with_name("report"))
    steps = {
        "Summarise a real site": "run example.org",
        "See why a phrase was chosen": f"show {row.id} --why {_quoted(row.phrases[0].phrase)}{option}",
        "Read it as a web page": f"report {_quoted(report)}{option}",
    }
    if db:
        steps["Take it out of your database"] = f"remove {row.id}{option}"
    say("")
    for purpose, command in steps.items():
        say(f"{purpose}:")
        say(f"  sitegist {command}")


def _db_option(db: str) -> str:
    """What another command needs to find the database. A URL is not repeated, as it may hold a password."""
    if db == os.environ.get("SITEGIST_DB"):
        return ""
    return f" --db {'URL' if '://' in db else _quoted(db)}"


def _quoted(word: str) -> str:
    """Quote a word for this system's shell."""
    return subprocess.list2cmdline([word]) if os.name == "nt" else shlex.quote(word)
