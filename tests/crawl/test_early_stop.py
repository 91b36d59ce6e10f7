"""A crawl without `--max-pages` ends once its pages bring no new subjects."""

import asyncio
import json
import random
import signal

import pytest

from crawler.options import Options
from crawler.outcomes import Outcome
from crawler.walk.convergence import sample_of
from crawler.walk.links import links_of
from crawler.walk.site import walk_site
from crawler.walk.visit import Visit
from extraction.pages.parse import parse_page
from tests.archives.warcs import record, write
from tests.crawl.running import QUICK, query, run, scrapy_crawl, start, wait_until
from tests.crawl.web import linked_pages, page
from tests.queue.commands import sitegist  # noqa: F401
from tests.storage.databases import db, postgres_db, postgres_server, sqlite_db  # noqa: F401

HOME = "http://osier.test/"
LATIN, HANZI, DEVANAGARI = "bdfgklmnprstvz", [chr(0x4E00 + number) for number in range(900)], "किलामेनुसोपी"
NOTICE = "<div>We bake cookies into your browser, and you agree to these cookies by reading on.</div>"


def on_subject(subject, letters=LATIN):
    """A heading and a paragraph, in which only one word depends on the subject."""
    word = "".join(random.Random(subject).choices(letters, k=6))
    return f"<h1>{word}</h1><p>This article explains {word}, and this article says why {word} matters.</p>"


def with_subjects(count, subject_of, letters=LATIN):
    routes = linked_pages(count)
    return {
        path: html + NOTICE * 30 + on_subject(subject_of(number), letters)
        for number, (path, html) in enumerate(routes.items())
    }


class Site:
    is_remote = True

    def __init__(self, routes, timing):
        self.routes, self.timing, self.asked = routes, random.Random(timing), []

    async def visit(self, request):
        self.asked.append(url := request.url)
        for _ in range(self.timing.randrange(20)):
            await asyncio.sleep(0)
        if not (html := self.routes.get(url.removeprefix(HOME[:-1]))):
            return Visit(url, Outcome.NOT_FOUND)
        parsed = parse_page(html, url)
        return Visit(url, Outcome.OK, fingerprint=url.encode(), sample=sample_of(parsed), links=links_of(parsed))

    async def sitemap_links(self, folder_url):
        return []


def walk(routes, known=(), timing=0, **options):
    site = Site(routes, timing)

    async def walking():
        return await walk_site([HOME], site, Options(**options), asyncio.timeout(None), known)

    result = asyncio.run(walking())
    assert sorted(site.asked) == sorted([*result.pages, *result.others])  # no request is wasted
    return result


@pytest.mark.parametrize("letters", [LATIN, HANZI, DEVANAGARI], ids=["latin", "hanzi", "devanagari"])
def test_a_walk_goes_on_only_while_pages_bring_new_subjects(letters):
    few = walk(with_subjects(150, lambda number: number % 4, letters))
    assert (len(few.pages), few.stopped_by) == (40, "converged")
    many = walk(with_subjects(150, lambda number: number, letters))
    assert (len(many.pages), many.stopped_by) == (100, "max_pages")


def test_a_walk_ends_when_the_subjects_run_out_on_the_first_pages_of_a_full_one_whatever_the_timing():
    routes = with_subjects(150, lambda number: min(number, 60))
    del routes["/p7"], routes["/p38"]
    first, second = walk(routes), walk(routes, timing=1)
    assert first == second
    assert first.pages == walk(routes, max_pages=100).pages[:70]


@pytest.mark.parametrize(("size", "read"), [(40, 40), (50, 50), (51, 40)])
def test_a_site_that_is_nearly_read_is_finished(size, read):
    result = walk(linked_pages(size))
    assert (len(result.pages), bool(result.stop)) == (read, read < size)


def test_a_chain_of_pages_is_not_nearly_read_for_ever():
    routes = {f"/{number or ''}": page(str(number), f"/{number + 1}") for number in range(150)}
    assert len(walk(routes).pages) == 50


@pytest.mark.parametrize(("path", "read"), [("/contact", 50), ("/about-us", 50), ("/de/kontakt", 40), ("/more", 40)])
def test_a_walk_waits_for_the_pages_of_the_entry(path, read):
    result = walk(linked_pages(150) | {"/p39": page("/p39") + f'<nav><a href="{path}">x</a></nav>', path: page(path)})
    assert (len(result.pages), HOME + path[1:] in result.pages) == (read, read > 40)


@pytest.mark.parametrize(("stored", "read"), [(5, 40), (41, 50), (70, 70), (95, 100), (140, 100)])
def test_a_recrawl_stops_no_earlier_and_then_stays_there(stored, read):
    routes = linked_pages(150)
    second = walk(routes, walk(routes, max_pages=stored).pages)
    assert len(second.pages) == read
    assert walk(routes, second.pages) == second


def test_two_legal_pages_are_read_at_the_end_and_a_recrawl_makes_up_for_one_that_is_gone():
    legal = {path: page(path) for path in ("/privacy-policy", "/terms", "/disclaimer")}
    routes = linked_pages(150) | legal | {"/p1": page("/p1", "/login", "/tag/rods", *legal)}
    first = walk(routes)
    assert [url.removeprefix(HOME[:-1]) for url in first.pages[40:]] == ["/privacy-policy", "/terms"]
    assert walk(routes, first.pages) == first
    del routes["/terms"]
    assert len(walk(routes, first.pages).pages) >= len(first.pages)


def test_an_early_stop_is_complete_but_does_not_cover_a_larger_budget(web, tmp_path):
    server = web.site(linked_pages(120))
    first = run(tmp_path, server.url, *QUICK).site
    assert (first.status, first.pages, len(server.requests)) == ("ok", 40, 42)
    assert first.reason.startswith("stopped after 40 pages, as more were adding little")

    server.requests.clear()
    for options in ((), ("--max-pages", 40)):
        assert run(tmp_path, server.url, *QUICK, "--max-age", "7d", *options).site.pages == 40
    assert server.requests == []
    again = run(tmp_path, server.url, *QUICK).site
    assert (again.reason, again.phrases, again.notes) == (first.reason, first.phrases, first.notes)

    full = run(tmp_path, server.url, *QUICK, "--max-age", "7d", "--max-pages", 100).site
    assert (full.pages, full.reason) == (100, "stopped at the budget of 100 pages (--max-pages)")
    assert run(tmp_path, server.url, *QUICK).site.phrases == full.phrases


def test_a_resumed_crawl_stops_at_the_same_page(web, tmp_path):
    server = web.site(with_subjects(150, lambda number: min(number, 50)), latency=0.03)
    process = start("sitegist", "run", server.url, *QUICK, folder=tmp_path)
    wait_until(lambda: len(server.requests) > 45)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    server.requests.clear()
    resumed = run(tmp_path, server.url, *QUICK).site
    assert "/p1" not in server.paths
    assert resumed.kept == sorted(url.removeprefix(HOME[:-1]) for url in walk(server.routes).pages)
    assert resumed.pages == 60


def test_an_archive_is_read_to_the_budget(tmp_path):
    archive = write(tmp_path / "a.warc", [record(HOME + path[1:], html) for path, html in linked_pages(60).items()])
    assert run(tmp_path, archive).site.pages == 60


def test_the_default_number_is_read_in_full_if_a_spider_is_given_it(web, tmp_path):
    scrapy_crawl(tmp_path, url=web.site(linked_pages(60)).url, delay=0, max_pages=100)
    assert query(tmp_path, "SELECT pages FROM site_summaries") == [(60,)]


@pytest.mark.parametrize("db", ["postgres"], indirect=True)
def test_the_default_number_is_read_in_full_if_the_queue_is_given_it(web, sitegist):  # noqa: F811
    for options in ((), ("--max-pages", "100")):
        sitegist.call("enqueue", web.site(linked_pages(60)).url, *QUICK, *options)
    sitegist.run("worker", "--until-empty")
    rows = map(json.loads, sitegist.call("export", "--format", "jsonl").stdout.splitlines())
    assert sorted(row["pages"] for row in rows) == [40, 60]
