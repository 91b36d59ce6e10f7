"""Messages and logs on standard error. Control characters are removed, since messages may quote crawled text."""

import logging

import click

from userfiles.escaping import plain as plain


def say(message: str) -> None:
    """Print a line on standard error, where it does not mix with the results."""
    click.echo(plain(message), err=True)


def log_to_stderr(*loggers: logging.Logger) -> None:
    """Print each message of these loggers as one line with the time, for processes that run unattended."""
    handler = logging.StreamHandler()
    handler.setFormatter(_LineFormatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    for logger in loggers:
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        logger.propagate = False


class _LineFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return plain(super().formatMessage(record))


def count(number: int, noun: str) -> str:
    """Such as `1 site` or `1,200 sites`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
