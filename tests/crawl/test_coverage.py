"""Crawls of one site with other options, or from an archive: which is reused, which replaces which, what changed."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.archives.warcs import record, write
from tests.crawl.running import QUICK
from tests.crawl.test_replacement import BACK_SOON, SIZE, page, prose, site
from tests.queue.commands import sitegist  # noqa: F401
from tests.storage.databases import db, postgres_db, postgres_server, sqlite_db  # noqa: F401


@pytest.fixture
def crawl(sitegist):  # noqa: F811
    return lambda *arguments: sitegist.run("run", *arguments, *QUICK, "--format", "jsonl")


def archive(folder, server, routes, day):
    return write(
        folder / f"{day}.warc", [record(server.url + path[1:], html, date=day) for path, html in routes.items()]
    )


@pytest.mark.parametrize("less", [("--max-pages", 2), ("--include", "^/p1$")])
def test_a_smaller_crawl_replaces_as_asked_but_is_neither_reused_nor_a_change(web, sitegist, crawl, less):  # noqa: F811
    server = web.site(site())
    whole = crawl(server.url).site
    small = crawl(server.url, *less)
    assert (small.exit_status, small.site.pages) == (0, 2)
    assert "smaller crawl has replaced a larger one" in small.err
    assert f"{SIZE} pages it replaces" in small.site.notes[-1]
    assert sitegist.json("changes") == []

    server.requests.clear()
    assert crawl(server.url, *less, "--max-age", "7d").site.pages == 2
    assert server.requests == []
    assert crawl(server.url, "--max-age", "7d").site.phrases == whole.phrases
    assert sitegist.json("changes", server.url)["amount"] == 0


def test_a_larger_crawl_is_reused_and_a_smaller_budget_excuses_no_notice(web, crawl):
    server = web.site(site())
    crawl(server.url)
    server.routes = {"*": page(BACK_SOON)}
    assert crawl(server.url, "--max-pages", 8, "--max-age", "7d").site.pages == SIZE
    for less in (("--max-pages", 8), ("--exclude", "p2")):
        row = crawl(server.url, *less).site
        assert (row.status, row.pages) == ("soft_404", SIZE)


def test_a_translation_of_one_page_replaces_as_asked(web, crawl):
    german = "Unsere Werkstatt repariert alte Öfen und Zäune für die Häuser im Tal und bildet jedes Jahr Lehrlinge aus."
    home = '<link rel=alternate hreflang=de href="/de/">' + page(prose("/"), ["/de/", "/p1", "/p2"])
    server = web.site(site(3) | {"/": home, "/de/": page(german)})
    assert crawl(server.url).site.pages == 4
    row = crawl(server.url, "--language", "de").site
    assert (row.status, row.language) == ("ok", "de")


def test_an_archive_is_as_old_as_its_capture(web, tmp_path, crawl):
    server = web.site(site(4))
    old = archive(tmp_path, server, site(4, edition="old"), "2015-06-01")
    assert crawl(old).site.crawled_at.startswith("2015-06-01")
    live = crawl(server.url, "--max-age", "7d").site
    assert "/" in server.paths

    fresh_home = record(server.url, site(4)["/"], date=f"{datetime.now(UTC) + timedelta(1):%Y-%m-%d}")
    old.write_bytes(old.read_bytes() + fresh_home)
    again = crawl(old, "--accept-changes")
    assert (again.exit_status, again.site.phrases, again.site.crawled_at) == (0, live.phrases, live.crawled_at)
    assert "the archive is older than the stored summary" in again.err


def test_the_rule_for_replacing_holds_for_archives(web, tmp_path, crawl):
    server = web.site()
    days = {"2020-01-01": site(), "2020-02-01": dict.fromkeys(site(), page(BACK_SOON)), "2020-03-01": site(2)}
    files = [archive(tmp_path, server, routes, day) for day, routes in (days | {"2020-04-01": site(2)}).items()]
    rows = [crawl(file).site for file in (*files[:3], *files[2:])]
    assert [row.status for row in rows] == ["ok", "soft_404", "shrunk", "shrunk", "ok"]
    assert [row.pages for row in rows] == [SIZE] * 4 + [2]


@pytest.mark.parametrize("db", ["postgres"], indirect=True)
def test_the_rule_for_replacing_holds_for_workers(web, sitegist):  # noqa: F811
    server = web.site(site())

    def through_the_queue(*options):
        sitegist.call("enqueue", server.url, *QUICK, *options)
        sitegist.run("worker", "--until-empty")
        row = json.loads(sitegist.call("export", "--format", "jsonl").stdout)
        return row["status"], row["pages"]

    assert through_the_queue() == ("ok", SIZE)
    server.routes = site(2)
    assert through_the_queue() == ("shrunk", SIZE)
    assert through_the_queue("--accept-changes") == ("ok", 2)
