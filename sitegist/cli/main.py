"""The `sitegist` command. It imports a subcommand only when that is needed, and reports a failure in one line."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click
from click.exceptions import NoSuchCommand

from crawler.outcomes import CLOSED_PIPE, FAILURE, INTERRUPTED, user_error_status
from extraction.blas import default_to_one_thread
from sitegist.messages import plain

# Each command has the module of its name in `sitegist.cli.commands`.
SECTIONS = {
    "Crawling": ["demo", "run", "summarize", "schedule", "enqueue", "worker"],
    "Reading the results": ["show", "status", "search", "similar", "topics", "compare", "category", "changes"],
    "Sorting the sites": ["classify", "groups"],
    "Sharing and keeping them": ["export", "report", "copy", "remove"],
    "Documents and research": ["phrases", "text", "grammar", "train", "evaluate"],
}
NAMES = [name for names in SECTIONS.values() for name in names]
_CLOSED_PIPE_ERRORS = {errno.EPIPE, errno.EINVAL} if sys.platform == "win32" else {errno.EPIPE}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in NAMES else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, NAMES))
        for heading, names in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), _load(name).get_short_help_str(100)) for name in names])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            raise click.UsageError(f"{error.format_message()} A command's options go after its name.", ctx) from None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except NoSuchCommand as unknown:
            error = NoSuchCommand(unknown.command_name, possibilities=NAMES, ctx=ctx)
            advice = "" if error.possibilities else " `sitegist run` crawls a site or a list."
            raise click.UsageError(error.format_message() + advice, ctx) from None

    def main(self, *args: Any, **kwargs: Any) -> Any:
        default_to_one_thread()
        for name in ("stdout", "stderr"):
            stream = getattr(sys, name)
            if stream is None:  # closed, or under pythonw
                setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
            elif isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        with failures_in_one_line():
            return super().invoke(ctx)


def _load(name: str) -> click.Command:
    members = vars(import_module(f"sitegist.cli.commands.{name}")).values()
    return next(found for found in members if isinstance(found, click.Command) and found.name == name)


@click.group(
    "sitegist",
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100, "show_default": True},
)
@click.version_option(package_name="sitegist")
def main() -> None:
    """Crawl websites and summarise each in 25 key phrases.

    \b
    Examples:
      sitegist demo
      sitegist run example.org
      sitegist run sites.csv --format csv > summaries.csv
      sitegist search "heat pumps"
    """


@contextmanager
def failures_in_one_line() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        raise click.exceptions.Exit(INTERRUPTED) from None
    except OSError as error:
        if error.filename:
            raise _one_line(f"{error.filename}: {error.strerror}") from error
        _discard_output()
        if error.errno in _CLOSED_PIPE_ERRORS:
            raise click.exceptions.Exit(CLOSED_PIPE) from None
        raise _one_line(error.strerror or str(error)) from error
    except Exception as error:
        if (status := user_error_status(error)) is None:  # a bug keeps its traceback
            raise
        raise _one_line(str(error), status) from error


def _one_line(message: str, exit_status: int = FAILURE) -> click.ClickException:
    error = click.ClickException(plain(message))
    error.exit_code = exit_status  # type: ignore[misc]
    return error


def _discard_output() -> None:
    """Python flushes standard output once more as it exits, which would fail again."""
    if sys.__stdout__ and sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
