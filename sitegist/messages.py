"""Messages for people, in which crawled text cannot steer the terminal."""

import logging

import click

from storage.cells import plain as plain


def say(message: str) -> None:
    """Tell the user something, apart from the results."""
    click.echo(plain(message), err=True)


def log_to_stderr(*loggers: logging.Logger) -> None:
    """For processes that run unattended: each message is one line, with the time."""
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
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
