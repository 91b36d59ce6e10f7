"""A database written by any release opens whole."""

import re
import shutil
from collections import Counter
from contextlib import closing, contextmanager
from datetime import timedelta
from itertools import product
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from click.testing import CliRunner
from sqlalchemy import MetaData, Table, func, inspect, select, update

import sitegist
from crawler.options import Options
from sitegist.cli.main import main
from storage import Store, paragraphs, version
from storage.database import Database
from storage.records import Coverage, Listing
from storage.schema.tables import metadata, sites
from storage.schema.types import now
from storage.schema.views import views
from storage.search import index
from tests.crawl.running import QUICK
from tests.crawl.web import Web, answer
from tests.queue.commands import Sitegist
from tests.storage.databases import postgres_db, postgres_server  # noqa: F401
from tests.storage.sample import begin, good_result

DATABASES = Path(__file__).with_name("databases")
RELEASES = ["0.1.0", "0.2.0"]
KINDS = ["sqlite", "postgres"]
VIEWS = ["site_summaries", "site_phrases", "site_pages", "page_paragraphs"]


@pytest.fixture(params=product(RELEASES, KINDS), ids=" on ".join)
def db(request, tmp_path):
    release, kind = request.param
    file = shutil.copy(DATABASES / f"{release}.db", tmp_path)
    return file if kind == "sqlite" else on_postgres(file, request.getfixturevalue("postgres_db"))


# For what the upgrade must make up for, since the first release did not store it.
of_first_release = pytest.mark.parametrize("db", list(product(RELEASES[:1], KINDS)), ids=" on ".join, indirect=True)


@contextmanager
def as_it_is(db):
    """A transaction on a database that is not upgraded first."""
    with Store(Database(db, create=True)) as store, store.database.write() as connection:
        yield connection


def on_postgres(file, db):
    """The same rows in PostgreSQL, in the tables that the release's migrations build."""
    with as_it_is(file) as source, as_it_is(db) as target:
        config = Config(attributes={"connection": target})
        config.set_main_option("script_location", str(version.MIGRATIONS))
        command.upgrade(config, source.scalar(select(version.version)))
        for view in inspect(source).get_view_names():
            query = views("postgresql")[view]
            if view == "site_summaries":  # the only one whose query has changed
                query = source.exec_driver_sql(f"SELECT sql FROM sqlite_master WHERE name = '{view}'").scalar()
                query = re.sub(
                    r"json_extract\((\S+), '\$\[0]\.(\w+)'\)", r"\1 -> 0 ->> '\2'", query.partition(" AS ")[2]
                )
            target.exec_driver_sql(f"CREATE VIEW {view} AS {query}")
        for name in set(inspect(source).get_table_names()) & set(metadata.tables):
            there = Table(name, MetaData(), autoload_with=target)
            columns = [metadata.tables[name].c[column.name] for column in there.c]
            if rows := source.execute(select(*columns)).mappings().all():
                target.execute(there.insert(), rows)
            if there.autoincrement_column is not None:
                target.execute(select(func.setval(func.pg_get_serial_sequence(name, "id"), 1000)))
        for site, summary in source.execute(select(sites.c.id, sites.c.summary)):
            index.add(target, site, summary, paragraphs.read(source, site))
    return db


def read(db, view, columns=("*",)):
    with as_it_is(db) as connection:
        result = connection.exec_driver_sql(f"SELECT {', '.join(columns)} FROM {view}")
        return list(result.keys()), Counter(map(repr, result))


@pytest.mark.parametrize("view", VIEWS)
def test_opening_keeps_every_value_of_the_views(db, view):
    columns, rows = read(db, view)
    sitegist.Library(db).close()
    assert rows
    assert read(db, view, columns) == (columns, rows)


def test_rows_evidence_history_and_the_index_are_read(db):
    with sitegist.Library(db) as library:
        site, typo = library.sites()
        assert (site.id, site.pages, len(site.phrases), site.columns) == ("tollowmere", 10, 25, {"owner": "Åsa"})
        assert site.sentences
        assert typo.status == "bad_address"
        assert library.why(site.id, site.phrases[0].phrase).sentences
        assert len(library.store.sites.history(site.site)) == 2
        assert [match.row.id for match in library.search("rootstocks")] == [site.id]


@of_first_release
def test_its_last_two_crawls_are_compared(db):
    with sitegist.Library(db) as library:
        assert library.changes("tollowmere").came


@of_first_release
def test_summarize_adds_topics_and_meaning_with_no_request(db):
    def call(*arguments):
        return CliRunner().invoke(main, [*arguments, "--db", str(db)], catch_exceptions=False)

    before = call("search", "Obstbäume")
    assert (before.stdout, "`sitegist summarize`" in before.stderr) == ("", True)
    call("summarize")  # the site's server is long gone
    after = call("search", "Obstbäume")
    assert ("tollowmere" in after.stdout, after.stderr) == (True, "")
    with sitegist.Library(db) as library:
        assert library.site("tollowmere").topics


@pytest.mark.parametrize("profile", ["default", "paper"])  # from the stored analyses, and from the stored HTML
def test_stored_pages_can_be_ranked_again(db, profile):
    ranked = sitegist.rank_stored("tollowmere", "cvalue", db=db, profile=profile)
    assert "fruit trees" in [item.phrase.lower() for item in ranked.phrases]


def test_a_lower_budget_of_requests_is_no_shrinking(db, tmp_path):
    with as_it_is(db) as connection:
        site, key = connection.execute(select(sites.c.id, sites.c.key)).one()
    with Store.open(db) as store:
        unchanged = {page.url: answer(store.crawls.body(site, page.digest)) for page in store.crawls.pages(site)}
    with closing(Web()) as web:
        proxy = web.site(unchanged)
        options = "--proxy", proxy.url, "--max-requests", 2, "--format", "jsonl"
        row = Sitegist(tmp_path, db).run("run", f"http://{key}/", *QUICK, *options).site
    assert (row.status, row.pages) == ("ok", 2)


def test_schedules_are_read(db):
    assert "0 3 * * 1" in CliRunner().invoke(main, ["schedule", "list", "--db", db]).stdout


@of_first_release
@pytest.mark.parametrize("reason", ["", "stopped at the budget of 100 pages (--max-pages)"])
def test_a_crawl_whose_options_were_not_recorded_is_never_fresh_but_the_next_one_is(db, reason):
    with as_it_is(db) as connection:
        connection.execute(update(sites).values(crawled_at=now(), reason=reason))
        key = connection.scalar(select(sites.c.key))
    listing, week, coverage = Listing(0, "again", f"http://{key}/", key), timedelta(days=7), Options().coverage()
    with Store.open(db) as store:
        run, [site] = begin(store, listing)
        assert store.runs.skip_recent(run, week, coverage) == 0
        store.crawls.finish(run, site, good_result(key, coverage=coverage))
        assert store.sites.history(site)[1:]  # `changes` still compares the two
        assert store.runs.skip_recent(begin(store, listing)[0], week, coverage) == 1


@of_first_release
@pytest.mark.parametrize(
    ("reason", "stopped_by", "max_pages"),
    [
        ("stopped at the budget of 7 pages (--max-pages)", "max_pages", 7),
        ("stopped after 12 failures in a row: the connection was refused", "failures", None),
    ],
)
def test_the_upgrade_recovers_what_stopped_a_crawl_and_the_day_of_its_archive(db, reason, stopped_by, max_pages):
    with as_it_is(db) as connection:
        connection.execute(update(sites).values(reason=reason, notes=["Read from an archive of 2015-06-01."]))
    with Store.open(db) as store, store.database.read() as connection:
        text, captured_at = connection.execute(select(sites.c.coverage, sites.c.captured_at)).one()
    coverage = Coverage.from_json(text)
    assert (coverage.stopped_by, coverage.budgets.get("max_pages")) == (stopped_by, max_pages)
    assert f"{captured_at:%Y-%m-%d}" == "2015-06-01"


@of_first_release
def test_the_history_starts_from_the_last_outcomes_and_goes_on(db):
    with as_it_is(db) as connection:
        connection.execute(update(sites).values(status="parked", reason="it is for sale", checked_at=now()))
        key = connection.scalar(select(sites.c.key))
    with sitegist.Library(db) as library:
        assert [(each.event, each.reason) for each in library.changes(since="1h")] == [("failed", "it is for sale")]
        run, [site] = begin(library.store, Listing(0, "again", f"http://{key}/", key))
        library.store.crawls.finish(run, site, good_result(key))
        assert [each.event for each in library.store.outcomes.of_site(site)] == ["", "failed", "recovered"]
