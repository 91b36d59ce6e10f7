"""Work on a database that is already filled."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import queries
from benchmarks.reproduce.speed import report_methods
from benchmarks.reproduce.study import METHODS
from storage.store import Store
from training.serving import crawled_sites

SITES = 10_000


def commands(shared: Path) -> None:
    with TemporaryDirectory() as folder:
        with Store.open(db := f"{folder}/sites.db") as store:
            queries.fill(store, SITES, queries.Prose())
        queries.time_commands(db, ["--help", "show 7", "status"], f"Commands on {SITES:,} sites")


def summarize(shared: Path) -> None:
    with crawled_sites(shared, max_pages=100) as db:
        report_methods(shared, db, ("gist", *METHODS))
