"""Running the real commands, and reading what they printed and stored."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

ROOT = Path(__file__).parents[2]
QUICK = ("--allow-private", "--delay", "0", "--per-server", "64")


def start(program, *arguments, folder, env=None, **options):
    environment = os.environ | {"SITEGIST_DB": str(folder / "sitegist.db")} | (env or {})
    command = [sys.executable, "-P", Path(__file__).with_name("offline.py"), program, *map(str, arguments)]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    options.setdefault("cwd", ROOT if program == "scrapy" else folder)
    return subprocess.Popen(command, env=environment, encoding="utf-8", **streams, **options)


class Finished:
    def __init__(self, process, folder, stdin=None):
        try:
            self.out, self.err = process.communicate(stdin, timeout=180)
        finally:
            process.kill()
        self.exit_status, self.folder = process.returncode, folder
        assert "Traceback" not in self.err, self.err

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def sites(self):
        return {row["id"]: Site(row, self.folder) for row in self.rows}

    @property
    def site(self):
        (only,) = self.sites.values()
        return only


class Site:
    """A printed row, with what the views say of its site."""

    def __init__(self, row, folder):
        self.__dict__.update(row)
        self.summary = [item["phrase"] for item in row["phrases"]]
        self._folder = folder

    @property
    def outcomes(self):
        found = query(self._folder, "SELECT page_url, outcome FROM site_pages WHERE id = ?", self.id)
        return sorted((urlsplit(url)._replace(scheme="", netloc="").geturl(), outcome) for url, outcome in found)

    @property
    def kept(self):
        return [path for path, outcome in self.outcomes if outcome == "ok"]

    @property
    def text(self):
        found = query(self._folder, "SELECT text FROM page_paragraphs WHERE id = ?", self.id)
        return "\n".join(text for (text,) in found)


def run(folder, *arguments, stdin=None, **options):
    """`sitegist run`, printing JSON Lines."""
    return Finished(start("sitegist", "run", "--format", "jsonl", *arguments, folder=folder, **options), folder, stdin)


def scrapy_crawl(folder, *arguments, **spider_arguments):
    pairs = [word for name, value in spider_arguments.items() for word in ("-a", f"{name}={value}")]
    return Finished(start("scrapy", "crawl", "site", *pairs, *arguments, folder=folder), folder)


def write_list(folder, urls):
    """A list of addresses by id."""
    path = folder / "sites.csv"
    path.write_text("id,url\n" + "".join(f"{name},{url}\n" for name, url in urls.items()))
    return path


def query(folder, sql, *values):
    with closing(sqlite3.connect(folder / "sitegist.db")) as connection:
        return connection.execute(sql, values).fetchall()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)


def serving(*cases):
    """Gives a test the `site` that each case made. All the cases of a module are crawled in one run.

    A case is a dictionary of routes, or a function of the web that returns a server; it may set the server's `seed`.
    """

    def decorate(test):
        test.cases = cases
        ids = [f"{test.__name__}-{number}" for number in range(len(cases))]
        return pytest.mark.parametrize("site", ids, ids=range(len(cases)), indirect=True)(test)

    return decorate
