"""Messages for people, in which crawled text cannot steer the terminal."""

import logging
import re

import click

# Control characters, line separators, and the marks that reorder text on screen.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def plain(text: str) -> str:
    """The text as one harmless line."""
    return _UNSAFE.sub(" ", text)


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
