"""Crawling a stored site again."""

import zlib

from tests.crawl.running import QUICK, query, run, write_list
from tests.crawl.web import answer, linked_pages, page, prose, redirect

DATE = "Mon, 02 Mar 2026 10:00:00 GMT"


def with_validators(pages):
    """Even pages have an ETag, odd ones only a date that changes with them."""

    def route(request):
        if not isinstance(html := pages.get(request.path, answer(status=404)), str):
            return html
        version = zlib.crc32(html.encode())
        if version % 2:
            stamp = DATE.replace("10:00:00", f"10:{version % 60:02}:{version % 59:02}")
            return (
                answer(status=304)
                if request.headers.get("if-modified-since") == stamp
                else answer(html, Last_Modified=stamp)
            )
        return (
            answer(status=304)
            if request.headers.get("if-none-match") == f'"{version}"'
            else answer(html, ETag=f'"{version}"')
        )

    return {"*": route}


def test_a_recrawl_fetches_only_what_changed_and_equals_a_fresh_crawl(web, tmp_path):
    pages = linked_pages(20) | {"/p1": redirect("/moved"), "/moved": page("moved")}
    server = web.site(with_validators(pages))

    def crawl(folder=tmp_path):
        server.requests.clear()
        return run(folder, server.url, *QUICK).site

    def fetched_whole():
        return sorted(request.path for request in server.requests if request.status == 200)

    first = crawl()
    for _ in range(2):
        again = crawl()
        assert (again.phrases, again.sentences, again.pages) == (first.phrases, first.sentences, 20)
        assert fetched_whole() == []

    del pages["/p2"]
    pages |= {"/p3": page("rewritten", "/new"), "/new": page("new")}
    changed = crawl()
    assert fetched_whole() == ["/new", "/p3"]
    assert prose("/p2") not in changed.text
    assert query(tmp_path, "SELECT count(*) FROM bodies") == [(20,)]

    (tmp_path / "fresh").mkdir()
    fresh = crawl(tmp_path / "fresh")
    assert (changed.phrases, changed.outcomes, changed.text) == (fresh.phrases, fresh.outcomes, fresh.text)


def test_failures_are_retried_and_a_failed_recrawl_keeps_the_summary(web, tmp_path):
    steady, flaky = web.site(linked_pages(3)), web.site({"*": answer(status=503)})
    seeds = write_list(tmp_path, {"steady": steady.url, "flaky": flaky.url})
    assert run(tmp_path, seeds, *QUICK).exit_status == 3

    flaky.routes = linked_pages(3)
    assert run(tmp_path, seeds, *QUICK, "--max-age", "7d").exit_status == 0
    assert steady.paths.count("/") == 1

    flaky.routes = {"/": answer(status=404)}
    finished = run(tmp_path, seeds, *QUICK)
    assert steady.paths.count("/") == 2
    assert finished.sites["steady"].kept == ["/", "/p1", "/p2"]
    assert (finished.exit_status, finished.sites["flaky"].status) == (3, "not_found")
    assert finished.sites["flaky"].summary
    assert query(tmp_path, "SELECT count(*) FROM site_summaries") == [(2,)]


def test_an_outage_behind_the_home_page_leaves_the_last_good_summary(web, tmp_path):
    server = web.site(linked_pages(4))
    before = run(tmp_path, server.url, *QUICK).site
    server.routes.update(dict.fromkeys(["/p1", "/p2", "/p3"], answer(status=500)))
    finished = run(tmp_path, server.url, *QUICK)
    assert (finished.exit_status, finished.site.status) == (1, "http_error")
    assert (finished.site.pages, finished.site.phrases) == (4, before.phrases)


def test_a_date_does_not_vouch_for_another_translation_at_the_same_address(web, tmp_path):
    server = web.site({"/": answer(page("home"), Last_Modified=DATE, Vary="Accept-Encoding, Accept-Language")})
    run(tmp_path, server.url, *QUICK)
    run(tmp_path, server.url, *QUICK, "--language", "en")
    assert server.paths.count("/") == 2
    assert not any("if-modified-since" in request.headers for request in server.requests)
