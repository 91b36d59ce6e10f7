"""What users of Scrapy will try: its settings, its other commands, and components of their own."""

import json

from scrapy.settings import Settings

from crawler.scrapy_settings import options_in, without_effect
from tests.crawl.running import Finished, query, scrapy_crawl, start
from tests.crawl.web import answer, linked_pages, page, redirect, text


def flags(**settings):
    return [f"-s{name}={value}" for name, value in settings.items()]


def project_with(**changes):
    settings = Settings()
    settings.setmodule("crawler.settings")
    settings.setdict(changes, priority="cmdline")
    return settings


def test_own_components_join_ours_and_get_only_rows(web, tmp_path):
    server = web.site(linked_pages(3))
    own = flags(
        ITEM_PIPELINES=json.dumps({"tests.crawl.own_components.Approving": 100}),
        DOWNLOADER_MIDDLEWARES=json.dumps({"tests.crawl.own_components.Signing": 500}),
    )
    finished = scrapy_crawl(tmp_path, "-o", "-:jsonl", *own, url=server.url, delay=0)
    assert finished.rows == [{"url": server.url, "approved": True}]
    assert {request.headers["from"] for request in server.requests} == {"ada@osier.test"}


def test_an_own_middleware_may_choose_a_proxy(web, tmp_path, monkeypatch):
    server = web.site()
    relay = web.site({server.url: page("home")})
    monkeypatch.setenv("RELAY", f"http://relay.test:{relay.port}")
    own = flags(DOWNLOADER_MIDDLEWARES=json.dumps({"tests.crawl.own_components.Relaying": 500}))
    assert scrapy_crawl(tmp_path, *own, url=server.url, delay=0).exit_status == 0
    assert server.requests == []


def test_settings_for_politeness_are_followed(web, tmp_path):
    routes = {
        "/robots.txt": text("User-agent: OsierBot\nDisallow: /staff"),
        "/": answer(page("home", "/staff", "/a", "/busy"), Set_Cookie="seen=1"),
        "/a": page("a", "/deep"),
        "/busy": answer(status=503),
    }
    server = web.site(routes, latency=0.05)
    agent = "Mozilla/5.0 (compatible; osierbot/2.0)"
    polite = flags(USER_AGENT=agent, CONCURRENT_REQUESTS=1, DEPTH_LIMIT=1, RETRY_ENABLED=False, COOKIES_ENABLED=False)
    finished = scrapy_crawl(tmp_path, *polite, *flags(DOWNLOAD_DELAY=0, ROBOTSTXT_OBEY=False), url=server.url)
    assert "ROBOTSTXT_OBEY has no effect" in finished.err
    assert sorted(server.paths) == [
        "/",
        "/a",
        "/busy",
        "/robots.txt",
        "/sitegist-check-for-missing-pages",
        "/sitemap.xml",
    ]
    assert server.most_in_flight == 1
    assert {(request.headers["user-agent"], "cookie" in request.headers) for request in server.requests} == {
        (agent, False)
    }


def test_settings_stand_for_options():
    assert options_in(project_with()) == {}
    settings = project_with(DOWNLOAD_DELAY="3", CONCURRENT_REQUESTS_PER_DOMAIN=1, DOWNLOAD_TIMEOUT=180, DEPTH_LIMIT=0)
    assert options_in(settings) == {"delay": "3", "per_host": 1, "timeout": 180}


def test_only_a_setting_that_would_change_something_is_warned_of():
    (warning,) = without_effect(project_with(ROBOTSTXT_OBEY="True", REDIRECT_ENABLED="1", JOBDIR="state"))
    assert warning.startswith("JOBDIR has no effect")


def test_the_http_cache_answers_a_second_crawl(web, tmp_path):
    server, cache = web.site(linked_pages(3)), flags(HTTPCACHE_ENABLED=1, HTTPCACHE_DIR=tmp_path / "cache")
    scrapy_crawl(tmp_path, *cache, url=server.url, delay=0)
    server.requests.clear()
    assert scrapy_crawl(tmp_path, *cache, url=server.url, delay=0, db=tmp_path / "fresh.db").exit_status == 0
    assert server.requests == []


def test_a_crawl_that_scrapy_closes_says_so_and_spoils_no_site(web, tmp_path):
    finished = scrapy_crawl(tmp_path, *flags(CLOSESPIDER_PAGECOUNT=3), url=web.site(linked_pages(60)).url, delay=0.05)
    assert "closespider_pagecount" in finished.err
    assert query(tmp_path, "SELECT status FROM site_summaries") == [("waiting",)]


def test_scrapy_fetch_works_as_in_any_project(web, tmp_path):
    server = web.site({"/": redirect("/start"), "/start": "Rods for sale"})
    assert Finished(start("scrapy", "fetch", server.url, folder=tmp_path), tmp_path).out == "Rods for sale\n"
    assert server.paths[0] == "/robots.txt"
    assert server.requests[-1].headers["user-agent"].startswith("sitegist/")


def test_autothrottle_slows_the_crawl(web, tmp_path):
    server = web.site({"/": page("home")})
    throttle = flags(AUTOTHROTTLE_ENABLED=1, AUTOTHROTTLE_START_DELAY=1)
    assert scrapy_crawl(tmp_path, *throttle, url=server.url, delay=0, max_pages=1).exit_status == 0
    robots, home = server.requests
    assert home.time - robots.time > 0.2


def test_a_limit_on_memory_stops_the_crawl_and_spoils_no_site(web, tmp_path):
    finished = scrapy_crawl(tmp_path, *flags(MEMUSAGE_LIMIT_MB=1), url=web.site(linked_pages(60)).url)
    assert (finished.exit_status, "memusage_exceeded" in finished.err) == (130, True)
    assert query(tmp_path, "SELECT status FROM site_summaries") == [("waiting",)]
