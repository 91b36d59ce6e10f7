"""How a command ends when it fails: with one line and an exit status, unless the failure is a bug."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from crawler.exits import CLOSED_PIPE, FAILURE, INTERRUPTED
from sitegist.messages import plain

_PACKAGES = {"crawler", "extraction", "sitegist", "storage", "userfiles"}
_CLOSED_PIPE_ERRORS = {errno.EPIPE, errno.EINVAL} if sys.platform == "win32" else {errno.EPIPE}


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
        # Our packages define an error only to tell users something; any other is a bug and keeps its traceback.
        if type(error).__module__.partition(".")[0] not in _PACKAGES:
            raise
        raise _one_line(str(error), getattr(error, "exit_status", FAILURE)) from error


def _one_line(message: str, exit_status: int = FAILURE) -> click.ClickException:
    error = click.ClickException(plain(message))
    error.exit_code = exit_status  # type: ignore[misc]
    return error


def _discard_output() -> None:
    """Python flushes standard output once more as it exits, which would fail again."""
    if sys.__stdout__ and sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
