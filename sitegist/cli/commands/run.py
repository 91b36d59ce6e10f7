"""`sitegist run`: crawl sites and summarise them."""

import sys
from collections.abc import Callable
from typing import Any

import click

from crawler.options import Options, described_options
from sitegist.cli.options import db_option, format_option, top_option
from sitegist.messages import count, say


def crawl_options(command: Callable[..., Any], only: tuple[str, ...] = ()) -> Callable[..., Any]:
    """Adds each field of `Options` as a keyword argument, for `Options.parse`."""
    for name, metavar, description, default in reversed(described_options()):
        if only and name not in only:
            continue
        flag = f"--{name.replace('_', '-')}"
        if isinstance(default, bool):
            command = click.option(flag, is_flag=True, help=description)(command)
        else:
            description += f"  [default: {default}]" if default else ""
            command = click.option(flag, metavar=metavar, multiple=default == (), help=description)(command)
    return command


@click.command("run")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@crawl_options
@top_option
@db_option
@format_option
def run(targets: tuple[str, ...], top: int | None, db: str, format: str, **given: object) -> None:
    """Crawl sites and summarise each one.

    A TARGET is a web address, a file that lists addresses, - for a list on standard input, a WARC or WACZ file,
    or a folder of saved pages, written as a path.
    If a run is interrupted, the same command carries on where it stopped.

    \b
    Examples:
      sitegist run example.org
      sitegist run sites.csv --max-pages 30 --format jsonl > summaries.jsonl
      sitegist run crawl-*.warc.gz
      sitegist run ./www.example.org
    """
    from crawler.run.job import Job
    from crawler.run.targets import parse_target

    parsed = [parse_target(target) for target in targets]
    with Job(parsed, Options.parse(given), db) as job:
        from crawler.launch import crawl
        from sitegist.cli.output import write_rows
        from sitegist.cli.output.progress import ProgressBar
        from sitegist.ranking.top import with_top

        with ProgressBar(job) as bar:
            crawl(job, lambda bad_line: say(str(bad_line)), bar.start)
        counts = job.counts
        if not counts.finished:
            say(f"Stopped after {counts.done:,} of {count(counts.sites, 'site')}. The same command carries on.")
        else:
            write_rows(with_top(job.rows(), top, db), format, user_columns=list(job.targets.user_columns))
            if counts.sites > 1:
                say(f"{counts.ok:,} of {count(counts.sites, 'site')} summarised.")
            elif not counts.ok and (format != "table" or not sys.stdout.isatty()):
                row = next(job.rows())
                result = "keeps its last good summary" if row.crawled_at else "has no summary"
                say(f"{row.url} {result} ({row.status}): {row.reason}")
    click.get_current_context().exit(counts.exit_status)
