"""One reader for each format of list, and the choice among them, made from the text itself."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from crawler.lists.entry import Complain, ListError, Row
from crawler.lists.formats import curlie, dmoz, table
from crawler.lists.source import read_chunks, read_lines

_MARKUP = re.compile(r"\s*<(?:[!?]|[a-z][a-z0-9]*(?::[a-z]+)?[\s>])", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*)?[\[{]\s*"')


def read_rows(path: Path, complain: Complain) -> Iterator[Row]:
    """The rows of a list in any known format."""
    rest = read_chunks(path)
    start = next(rest, "")
    chunks = itertools.chain([start], rest)
    if _JSON.match(start):
        raise ListError("it is JSON; give the addresses as CSV, or one to a line")
    if not _MARKUP.match(start):
        lines = read_lines(chunks, complain)
        return curlie.rows(lines, path, complain) if curlie.recognises(start, path) else table.rows(lines, complain)
    if "<!ENTITY" in start:
        raise ListError("it declares XML entities, which no list needs and none may use")
    if dmoz.recognises(start):
        return dmoz.rows(chunks, complain)
    from crawler.lists.formats import page  # only this format needs lxml

    return page.rows(chunks)
