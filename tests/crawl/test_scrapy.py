"""What users of Scrapy will try: its settings, its other commands, and components of their own."""

import json
from xml.etree import ElementTree

import pytest
from scrapy.settings import Settings

from crawler.configuration import add_project_settings, without_effect
from crawler.options import Options
from tests.crawl.running import ROOT, Finished, query, run, scrapy_crawl, start, write_list
from tests.crawl.web import answer, linked_pages, page, prose, redirect, text
from tests.queue.commands import Gate


def flags(**settings):
    return [f"-s{name}={value}" for name, value in settings.items()]


def project_with(**changes):
    settings = Settings()
    add_project_settings(settings)
    settings.setdict(changes, priority="cmdline")
    return settings


def test_own_components_join_ours_and_get_only_rows(web, tmp_path):
    server = web.site(linked_pages(3))
    mine = flags(
        ITEM_PIPELINES=json.dumps({"tests.crawl.own_components.Approving": 100}),
        DOWNLOADER_MIDDLEWARES=json.dumps({"tests.crawl.own_components.Signing": 500}),
    )
    finished = scrapy_crawl(tmp_path, "-o", "-:jsonl", *mine, url=server.url, delay=0)
    assert finished.rows == [{"url": server.url, "approved": True}]
    assert {request.headers["from"] for request in server.requests} == {"ada@osier.test"}


def test_a_pipeline_sees_final_kinds_only_after_ours_and_the_stored_pages_are_the_same(web, tmp_path):
    menu = '<nav><a href="/">Home</a> <a href="/p1">Shop</a></nav><footer>© Osier. All rights reserved.</footer>'
    server, stored = web.site({"/": page("home", "/p1", body=menu), "/p1": page("shop", body=menu)}), []
    for number in (5, 15, 25):
        (folder := tmp_path / str(number)).mkdir()
        mine = flags(ITEM_PIPELINES=json.dumps({"tests.crawl.own_components.Noting": number}))
        assert scrapy_crawl(folder, *mine, url=server.url, delay=0).out.count(f"classified: {number > 20}") == 2
        stored.append(query(folder, "SELECT url, analysis FROM fetches ORDER BY url"))
    assert stored[0] == stored[1] == stored[2]


def test_an_own_middleware_may_choose_a_proxy(web, tmp_path, monkeypatch):
    server = web.site()
    relay = web.site({server.url: page("home")})
    monkeypatch.setenv("RELAY", f"http://relay.test:{relay.port}")
    mine = flags(DOWNLOADER_MIDDLEWARES=json.dumps({"tests.crawl.own_components.Relaying": 500}))
    assert scrapy_crawl(tmp_path, *mine, url=server.url, delay=0).exit_status == 0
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


def own(**components):
    """Flags for components of `own_components`, given as a class's name and number by setting."""
    return flags(**{key: json.dumps({f"tests.crawl.own_components.{c}": n}) for key, (c, n) in components.items()})


def state(folder):
    return query(folder, "SELECT status, reason, pages FROM site_summaries")


@pytest.mark.parametrize(
    ("component", "status", "reason"),
    [
        ({"ITEM_PIPELINES": ("DroppingAll", 25)}, "dropped", "no page is left, as a pipeline dropped it: not wanted"),
        ({"DOWNLOADER_MIDDLEWARES": ("Ignoring", 500)}, "dropped", "a middleware dropped the request"),
        ({"DOWNLOADER_MIDDLEWARES": ("Crashing", 500)}, "error", "KeyError: 'my own bug'"),
    ],
)
def test_a_site_that_own_components_leave_nothing_of_says_so(web, tmp_path, component, status, reason):
    assert scrapy_crawl(tmp_path, *own(**component), url=web.site(linked_pages(3)).url, delay=0).exit_status == 1
    ((found, why, _),) = state(tmp_path)
    assert (found, reason in why) == (status, True)


def test_pages_that_a_new_pipeline_drops_are_not_taken_for_lost(web, tmp_path):
    url = web.site(linked_pages(12)).url
    scrapy_crawl(tmp_path, url=url, delay=0)
    scrapy_crawl(tmp_path, *own(ITEM_PIPELINES=("KeepingHome", 25)), url=url, delay=0)
    assert state(tmp_path) == [("ok", "", 1)]


@pytest.mark.parametrize(("number", "exit_status", "pages"), [(25, 0, 2), (100, 3, 3)])
def test_an_error_in_a_pipeline_costs_only_its_item(web, tmp_path, number, exit_status, pages):
    arguments = [
        "crawl",
        "site",
        "-a",
        f"url={web.site(linked_pages(3)).url}",
        *own(ITEM_PIPELINES=("Failing", number)),
    ]
    process = start("scrapy", *arguments, "-adelay=0", folder=tmp_path)
    assert "my own bug" in process.communicate(timeout=180)[1]
    assert (process.returncode, state(tmp_path)) == (exit_status, [("ok", "", pages)])


def test_a_pipelines_edits_last_only_as_long_as_the_pipeline(web, tmp_path):
    url = web.site({"/": page("home")}).url
    for pipeline, expected in ((own(ITEM_PIPELINES=("Copying", 25)), prose("home").upper()), ([], prose("home"))):
        scrapy_crawl(tmp_path, *pipeline, url=url, delay=0)
        assert query(tmp_path, "SELECT text FROM page_paragraphs") == [(expected,)]


def test_pages_and_further_requests_come_from_callbacks(web, tmp_path):
    url = web.site(linked_pages(30)).url
    lines = scrapy_crawl(tmp_path, *own(SPIDER_MIDDLEWARES=("Collecting", 500)), url=url, delay=0).out.splitlines()
    expected = {f"from a callback: {kind} {url}p{n}" for kind in ("Request", "PageItem") for n in range(1, 30)}
    assert expected <= set(lines)


def test_an_add_on_is_obeyed_and_an_option_outranks_it(web, tmp_path):
    server = web.site({"/": page("home")})
    assert scrapy_crawl(tmp_path, *own(ADDONS=("Slowing", 1)), url=server.url, max_pages=1).site.status == "ok"
    assert server.requests[1].time - server.requests[0].time > 0.35
    assert Options.parse({"delay": 0.25}).with_defaults({"delay": 3, "timeout": 5}).chosen() == {
        "delay": 0.25,
        "timeout": 5,
    }


def test_an_extension_hears_the_signals_and_may_call_a_local_service(web, tmp_path, monkeypatch):
    service = web.site()
    monkeypatch.setenv("RELAY", service.url)
    scrapy_crawl(tmp_path, *own(EXTENSIONS=("Notifying", 0)), url=web.site(linked_pages(3)).url, delay=0, max_pages=3)
    assert service.paths == ["/4"]  # three pages and the made-up address


@pytest.mark.parametrize("program", ["scrapy", "sitegist"])
def test_another_projects_settings_take_away_neither_the_guard_nor_the_store(web, tmp_path, program):
    (tmp_path / "theirs.py").write_text(
        "USER_AGENT = 'theirs'\nDOWNLOAD_DELAY = 0\nSPIDER_MODULES = ['tests.crawl.own_components']\n"
        "ITEM_PIPELINES = {}\nDOWNLOADER_MIDDLEWARES = {}\n"
    )
    private = web.site(linked_pages(2))
    server = web.site(linked_pages(2) | {"/robots.txt": text(f"Sitemap: {private.url}sitemap.xml")})
    env = {"SCRAPY_SETTINGS_MODULE": "theirs", "PYTHONPATH": f"{tmp_path}:{ROOT}"}
    words = ["crawl", "site", "-a", f"url={server.url}"] if program == "scrapy" else ["run", server.url]
    assert Finished(start(program, *words, folder=tmp_path, env=env, cwd=tmp_path), tmp_path).exit_status == 0
    assert (state(tmp_path), private.requests) == ([("ok", "", 2)], [])
    assert {request.headers["user-agent"] for request in server.requests} == {"theirs"}


def test_another_projects_spider_of_the_same_name_is_left_alone(tmp_path):
    (tmp_path / "theirs.py").write_text(
        "import scrapy\nSPIDER_MODULES = ['theirs']\nTELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False\n"
        "class Site(scrapy.Spider):\n    name = 'site'\n    async def start(self):\n        yield {'whose': 'theirs'}\n"
    )
    env = {"SCRAPY_SETTINGS_MODULE": "theirs", "PYTHONPATH": str(tmp_path)}
    process = start("scrapy", "crawl", "site", "-o", "-:jsonl", folder=tmp_path, env=env, cwd=tmp_path)
    assert Finished(process, tmp_path).rows == [{"whose": "theirs"}]


def test_a_settings_module_that_is_missing_is_one_line(web, tmp_path):
    finished = run(tmp_path, web.site().url, env={"SCRAPY_SETTINGS_MODULE": "no_such_module"})
    assert (finished.exit_status, finished.err.count("\n"), "no_such_module" in finished.err) == (2, 1, True)


def test_a_middleware_can_be_switched_off(web, tmp_path):
    server = web.site({"/": page("home"), "/robots.txt": text("User-agent: *\nDisallow: /")})
    off = flags(DOWNLOADER_MIDDLEWARES=json.dumps({"crawler.middlewares.robotstxt.RobotsTxtMiddleware": None}))
    assert scrapy_crawl(tmp_path, *off, url=server.url, delay=0).exit_status == 0
    assert "/robots.txt" not in server.paths


def test_a_row_is_emitted_as_its_site_ends_and_a_resumed_run_has_every_row(web, tmp_path):
    gate = Gate(page("slow"))
    sites = write_list(
        tmp_path, {"slow": web.site({"/": gate}).url, "bad": "http://[oops", "quick": web.site(linked_pages(2)).url}
    )
    feed = tmp_path / "rows.jsonl"
    stopped = scrapy_crawl(tmp_path, "-O", feed, *flags(CLOSESPIDER_ITEMCOUNT=1), list=sites, delay=0, allow_private=1)
    assert (stopped.exit_status, [json.loads(line)["id"] for line in feed.open()]) == (130, ["quick"])
    gate.is_open = True
    scrapy_crawl(tmp_path, "-O", feed, list=sites, delay=0, allow_private=1)
    assert [json.loads(line)["id"] for line in feed.open()] == ["slow", "bad", "quick"]


def test_a_limit_on_pages_without_items_stops_only_a_crawl_that_fails(web, tmp_path):
    limit, missing = flags(CLOSESPIDER_PAGECOUNT_NO_ITEM=5), [f"/gone{number}" for number in range(30)]
    assert scrapy_crawl(tmp_path, *limit, url=web.site(linked_pages(60)).url, delay=0).exit_status == 0
    assert (
        scrapy_crawl(tmp_path, *limit, url=web.site({"/": page("home", *missing)}).url, delay=0.05).exit_status == 130
    )


def test_an_xml_feed_is_well_formed_whatever_the_columns_are_called(web, tmp_path):
    names = ["Contact name", "Contact_name", "2nd <owner>", "Größe", "名前", "🙂"]
    (tmp_path / "sites.csv").write_text(
        f"url,{','.join(names)}\n{web.site(linked_pages(2)).url},a,b,c,d,e,f\n", "utf-8"
    )
    scrapy_crawl(tmp_path, "-O", tmp_path / "rows.xml", list=tmp_path / "sites.csv", delay=0, allow_private=1)
    columns = ElementTree.parse(tmp_path / "rows.xml").find("item/columns")
    assert ([each.text for each in columns], columns[0].tag) == (list("abcdef"), "Contact_name")


def test_a_feed_may_go_to_a_storage_that_cannot_append(web, tmp_path):
    storage = flags(FEED_STORAGES=json.dumps({"bucket": "tests.crawl.own_components.Bucket"}))
    finished = scrapy_crawl(tmp_path, "-o", "bucket://rows.jsonl", *storage, url=web.site(linked_pages(2)).url, delay=0)
    assert finished.site.status == "ok"


def test_the_spider_runs_in_a_users_own_script(web, tmp_path):
    code = f"""
from scrapy.crawler import AsyncCrawlerProcess
from crawler.spider import SiteSpider
process = AsyncCrawlerProcess()
process.crawl(SiteSpider, url={web.site(linked_pages(2)).url!r}, delay=0)
process.start()"""
    assert Finished(start("python", code, folder=tmp_path), tmp_path).exit_status == 0
    assert state(tmp_path) == [("ok", "", 2)]
