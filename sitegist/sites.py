"""Summarising a website, or a list of them, from Python."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from crawler.addresses import AddressError
from crawler.lists import Entry, address_entry
from crawler.options import OptionError, Options
from crawler.run.targets import Target, parse_target
from crawler.sources.folders.names import folder_named
from crawler.workers.process import Helper
from storage.records import OK, Row
from userfiles import STDIN
from userfiles.inputs import FileName

logger = logging.getLogger(__name__)

_EMPTY_CELLS = ("None", "nan", "<NA>")  # as Python, NumPy and pandas print them


class SiteError(Exception):
    """A site's crawl gave no summary. `status` names the cause and `reason` explains it."""

    def __init__(self, url: str, status: str, reason: str) -> None:
        super().__init__(url, status, reason)
        self.url, self.status, self.reason = url, status, reason

    def __str__(self) -> str:
        return f"{self.url} has no summary ({self.status}): {self.reason}"


def summarize(url: FileName, *, db: FileName | None = None, top: int | None = None, **options: object) -> Row:
    """Crawl a site, or read a folder of saved pages, and return its row, with `phrases`, `sentences` and `pages`.

    The options are those of `sitegist run`, such as `max_pages=50`. Nothing is kept unless `db` names a database.
    Raises `SiteError` if the site has no summary, and `ValueError` for a wrong address or option.
    """
    if not isinstance(url, str | os.PathLike):
        raise TypeError(f"summarize takes one address as a str, not a {type(url).__name__}; summarize_all takes many")
    target = _target(url)
    if isinstance(target, Path) and not folder_named(str(target)):
        raise AddressError(str(url), "it names a file, or a folder that is not there; summarize_all crawls a list")
    (row,) = _run([target], db, top, options)
    if row.status != OK:
        raise SiteError(row.url, row.status, row.reason or "a Scrapy setting or component stopped its crawl")
    return row


def summarize_all(
    sites: FileName | Iterable[FileName], *, db: FileName | None = None, top: int | None = None, **options: object
) -> list[Row]:
    """Crawl many sites side by side, and return a row for each, in their order. A failed one has its `status`.

    `sites` is a list file, an archive or a folder; or a collection of addresses, in which a `Path` is any of those.
    The options are those of `summarize`. With `db`, the same call carries on after an interruption.
    """
    if isinstance(sites, str | os.PathLike):
        return _run([_target(sites)], db, top, options)
    if isinstance(sites, bytes | Mapping) or hasattr(sites, "columns") or not isinstance(sites, Iterable):
        raise TypeError(f"summarize_all takes a file or addresses, such as one column, not a {type(sites).__name__}")
    return _run(list(map(_listed, sites)), db, top, options)


def _target(name: FileName) -> Target:
    if os.fspath(name) == STDIN:
        raise OptionError("standard input is read only on the command line; give its lines as a list")
    return parse_target(name) if isinstance(name, str) else Path(name)


def _listed(item: object) -> Target | Entry:
    """Text in a collection may have come from anywhere. So it counts as a row of a list, and never opens a file."""
    if isinstance(item, os.PathLike):
        return _target(item)
    if not isinstance(item, str) and str(item) in _EMPTY_CELLS:
        return address_entry("")
    if not isinstance(item, str):
        raise TypeError(f"summarize_all takes each address as a str, not a {type(item).__name__}")
    return address_entry(str(item))


def _run(
    targets: Sequence[Target | Entry], db: FileName | None, top: int | None, options: Mapping[str, object]
) -> list[Row]:
    checked = Options.parse(options)
    if top is not None:
        from sitegist.ranking.config import RankingConfig  # loads NumPy

        RankingConfig.parse(top=top)
    if not targets:
        return []
    with TemporaryDirectory(prefix="sitegist-", ignore_cleanup_errors=True) as folder:
        # Twisted's reactor runs once in a process, and not inside a notebook's event loop; so each crawl gets its own.
        helper = Helper()
        try:
            rows, messages = helper.call(_crawl, targets, checked, os.fspath(db or Path(folder, "site.db")), top)
        finally:
            helper.stop()
    for message in messages:
        logger.warning("%s", message)
    return rows


def _crawl(
    targets: Sequence[Target | Entry], options: Options, db: str, top: int | None
) -> tuple[list[Row], list[str]]:
    from crawler.launch import crawl
    from crawler.run.job import Job
    from sitegist.ranking.top import with_top

    messages: list[str] = []
    with Job(targets, options, db) as job:
        crawl(job, lambda message: messages.append(str(message)))
        return list(with_top(job.rows(), top, db)), messages
