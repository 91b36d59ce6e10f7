"""The job that a `scrapy crawl site` command line describes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings

from crawler.addresses import parse_seed
from crawler.options import OptionError, Options
from crawler.run.job import Job
from crawler.run.targets import Target
from crawler.scrapy_settings import options_in
from crawler.sources.archives.files import archive_paths


def job_from_arguments(arguments: Mapping[str, Any], settings: BaseSettings) -> Job:
    """`-a` arguments outrank settings. Those that start with an underscore belong to Scrapyd."""
    given = {name: value for name, value in arguments.items() if not name.startswith("_")}
    url, list_path, db = given.pop("url", None), given.pop("list", None), given.pop("db", "")
    targets: list[Target] = [] if url is None else [parse_seed(url)]
    targets += [Path(list_path)] if list_path else []
    targets += archive_paths(given.pop("warc", ""))
    if not targets:
        raise OptionError("say what to crawl, with -a url=ADDRESS, -a list=FILE or -a warc=FILES")
    return Job(targets, Options.parse(options_in(settings) | given), str(db))
