import csv
import io
import json

import pytest
from click.testing import CliRunner

from sitegist.cli.main import main
from storage.records import CrawlResult, Listing
from tests.storage.databases import db, postgres_db, postgres_server, sqlite_db, store  # noqa: F401
from tests.storage.sample import begin, crawl, good_result

SITES = {
    "yard": ("Trade/Boats", ["wooden boats", "sail repair", "rope ladders", "Łódź depot", "2×4 timber"]),
    "loft": ("Trade/Boats/Sails", ["Sail Repairs", "canvas covers", "wooden masts"]),
    "mill": ("Trade/Food", ["rye flour", "water wheel", "wooden spoons"]),
    "choir": ("Arts", ["evening rehearsals"]),
}


class Sitegist:
    """The command line, on one database."""

    def __init__(self, database):
        self.db = database

    def __call__(self, *arguments, status=0):
        result = CliRunner().invoke(main, arguments, env={"SITEGIST_DB": self.db}, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--format", "json").stdout)

    def csv(self, *arguments):
        return list(csv.DictReader(io.StringIO(self(*arguments, "--format", "csv").stdout_bytes.decode("utf-8-sig"))))


@pytest.fixture
def sitegist(store, db):  # noqa: F811
    """Four summarised sites, a dead one and an unusable address, on each kind of database."""
    return fill(store, db)


def fill(opened, database):
    for id, (category, phrases) in SITES.items():
        host, prose = f"{id}.example", [f"We are known for {phrase}. Do visit." for phrase in phrases]
        crawl(
            opened,
            host,
            good_result(host, phrases, prose),
            id=id,
            list="town.csv",
            category=category,
            columns={"owner": id.title()},
        )
    crawl(
        opened,
        "gone.example",
        CrawlResult("unreachable", "it refuses connections"),
        id="gone",
        list="more.csv",
        columns={"status": "lead"},
    )
    opened.runs.finish(begin(opened, Listing(0, "typo", "http://[", None, "more.csv", problem="it has no host"))[0])
    return Sitegist(database)
