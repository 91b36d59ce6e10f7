"""Summarising a website from Python."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from crawler.addresses import AddressError, Seed, parse_seed
from crawler.lists import is_list
from crawler.options import Options
from crawler.workers.process import Helper
from storage.records import OK, Row


class SiteError(Exception):
    """A site's crawl gave no summary. `status` names the cause and `reason` explains it."""

    def __init__(self, url: str, status: str, reason: str) -> None:
        super().__init__(url, status, reason)
        self.url, self.status, self.reason = url, status, reason

    def __str__(self) -> str:
        return f"{self.url} has no summary ({self.status}): {self.reason}"


def summarize(url: str, *, db: str | os.PathLike[str] | None = None, **options: object) -> Row:
    """Crawl a site and return its row, with `phrases`, `sentences`, `language` and `pages`.

    The options are those of `sitegist run`, such as `max_pages=50`. Nothing is kept unless `db` names a database.
    Raises `SiteError` if the site has no summary, and `ValueError` for a wrong address or option.
    """
    if not isinstance(url, str):
        raise TypeError(f"summarize takes one address as a str, not a {type(url).__name__}")
    if is_list(url):
        raise AddressError(url, "it names a file; `sitegist run` crawls a list")
    seed, checked = parse_seed(url), Options.parse(options)
    with TemporaryDirectory(prefix="sitegist-", ignore_cleanup_errors=True) as folder:
        # Twisted's reactor runs once in a process, and not inside a notebook's event loop; so each crawl gets its own.
        helper = Helper()
        try:
            row = helper.call(_crawl, seed, checked, os.fspath(db or Path(folder, "site.db")))
        finally:
            helper.stop()
    if row.status != OK:
        raise SiteError(row.url, row.status, row.reason or "a Scrapy setting or component stopped its crawl")
    return row


def _crawl(seed: Seed, options: Options, db: str) -> Row:
    from crawler.launch import crawl
    from crawler.run.job import Job

    with Job([seed], options, db) as job:
        crawl(job, warn=print)
        return next(job.rows())
