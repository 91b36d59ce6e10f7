"""The job that a `scrapy crawl site` command line describes."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings
from w3lib.url import file_uri_to_path

from crawler.addresses import parse_seed
from crawler.options import OptionError, Options
from crawler.overwriting import refuse_inputs
from crawler.run.job import Job
from crawler.run.outputs import check_output
from crawler.run.targets import Target
from crawler.scrapy_settings import options_in
from crawler.sources.archives.files import archive_paths
from storage import StoreError

_OTHER_STORAGE = re.compile(r"\w\w+://|stdout:")


def job_from_arguments(arguments: Mapping[str, Any], settings: BaseSettings) -> Job:
    """`-a` arguments outrank settings. Those that start with an underscore belong to Scrapyd."""
    given = {name: value for name, value in arguments.items() if not name.startswith("_")}
    url, list_path, db = given.pop("url", None), given.pop("list", None), given.pop("db", "")
    targets: list[Target] = [] if url is None else [parse_seed(url)]
    targets += [Path(list_path)] if list_path else []
    targets += archive_paths(given.pop("warc", ""))
    if not targets:
        raise OptionError("say what to crawl, with -a url=ADDRESS, -a list=FILE or -a warc=FILES")
    options = Options.parse(options_in(settings) | given)
    if outputs := _output_files(settings):
        _check_outputs(outputs, [target for target in targets if isinstance(target, Path)], str(db))
    return Job(targets, options, str(db))


def _output_files(settings: BaseSettings) -> list[Path]:
    """The log, and the feeds that are local files."""
    feeds = [str(uri).replace("%(name)s", "site") for uri in [*settings.getdict("FEEDS"), settings["FEED_URI"]] if uri]
    paths = [file_uri_to_path(uri) if uri.startswith("file:") else uri for uri in feeds]
    return [Path(path) for path in [*paths, settings["LOG_FILE"]] if path and not _OTHER_STORAGE.match(str(path))]


def _check_outputs(outputs: list[Path], targets: list[Path], db: str) -> None:
    from storage.store import Store, chosen_database

    for output in outputs:
        refuse_inputs(output, [chosen_database(db).removeprefix("sqlite:///")], "the database")
        check_output(output, None, targets)
    if existing := [output for output in outputs if output.is_file()]:
        # A database that is not there yet knows no lists, and the job reports one that cannot be used.
        with suppress(StoreError), Store.open(db, create=False) as store:
            for output in existing:
                check_output(output, store)
