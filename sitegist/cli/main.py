"""The `sitegist` command. A subcommand is imported only when it is needed."""

import io
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from sitegist.cli import commands
from sitegist.cli.terminal import plain

_PACKAGES = {"crawler", "extraction", "sitegist", "storage"}
_INTERRUPTED, _CLOSED_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        members = vars(import_module(f"{commands.__name__}.{cmd_name}")).values()
        return next((found for found in members if isinstance(found, click.Command) and found.name == cmd_name), None)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            _discard_output()
            ctx.exit(_CLOSED_PIPE)
        except OSError as error:
            if error.filename is None:
                _discard_output()
            raise _one_line(f"{error.filename}: {error.strerror}" if error.filename else error, 1) from error
        except Exception as error:
            # Our packages define an error only to tell users something; any other is a bug and keeps its traceback.
            if type(error).__module__.partition(".")[0] not in _PACKAGES:
                raise
            raise _one_line(error, getattr(error, "exit_status", 1)) from error


def _one_line(message: object, exit_status: int) -> click.ClickException:
    error = click.ClickException(plain(str(message)))
    error.exit_code = exit_status  # type: ignore[misc]
    return error


def _discard_output() -> None:
    """Python flushes standard output once more as it exits, which would fail again."""
    if sys.__stdout__ and sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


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
