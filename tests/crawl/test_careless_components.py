"""Whatever a user's Scrapy components or settings do, the crawl ends, and its statuses say what happened."""

from xml.etree import ElementTree

import pytest

from tests.crawl.running import ROOT, Finished, query, start
from tests.crawl.web import linked_pages, page, prose


@pytest.fixture
def server(web):
    routes = linked_pages(3) | {"/other": page("other")}
    server = web.site(routes)
    server.latency = lambda: 0.2 if server.paths[-1] == "/p1" else 0  # so that /other would answer first
    return server


@pytest.fixture
def crawl(server, tmp_path):
    """Crawls the server with a settings module of these lines. Returns the exit status, the output and the errors."""

    def crawl(settings, program="sitegist", spider="site", *arguments):
        module = f"from tests.crawl.careless_components import *\nDOWNLOAD_DELAY = 0\n{settings}"
        (tmp_path / "theirs.py").write_text(module)
        env = {"SCRAPY_SETTINGS_MODULE": "theirs", "PYTHONPATH": f"{tmp_path}:{ROOT}"}
        words = ["crawl", spider, f"-aurl={server.url}", *arguments] if program == "scrapy" else ["run", server.url]
        process = start(program, *words, folder=tmp_path, env=env, cwd=tmp_path)
        try:
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
        return process.returncode, out, err

    return crawl


def state(folder):
    return query(folder, "SELECT status, pages FROM site_summaries")


@pytest.mark.parametrize(
    ("settings", "source"),
    [
        ("DOWNLOADER_MIDDLEWARES = {NewRequest: 500}", "other"),
        ("DOWNLOADER_MIDDLEWARES = {NewRequestForResponse: 500}", "other"),
        ("DOWNLOADER_MIDDLEWARES = {OwnDownload: 500}", "other"),
        ("DOWNLOADER_MIDDLEWARES = {Limiting: 500}", "/p1"),
        ("SPIDER_MIDDLEWARES = {AskingAgain: 500}", "other"),
        ("SPIDER_MIDDLEWARES = {AddingCopies: 500}", "/p1"),
        ("ITEM_PIPELINES = {'crawler.pipelines.LengthPipeline': None}", "/p1"),
        ("ITEM_PIPELINES = {'crawler.pipelines.StorePipeline': 800}", "/p1"),
        ("SPIDER_MODULES = ['no_such_module']", "/p1"),
    ],
)
def test_every_page_is_stored_with_the_right_text(crawl, tmp_path, settings, source):
    assert crawl(settings)[0] == 0
    texts = {text for (text,) in query(tmp_path, "SELECT text FROM page_paragraphs")}
    assert texts - {"more"} == {prose("home"), prose(source), prose("/p2")}


@pytest.mark.parametrize(
    ("settings", "outcome", "reason"),
    [
        ("DOWNLOADER_MIDDLEWARES = {OwnCallback: 500}", "dropped", "another callback"),
        ("DOWNLOADER_MIDDLEWARES = {WrongValue: 500}", "error", "my own bug"),
        ("DOWNLOADER_MIDDLEWARES = {NoResponse: 500}", "error", "must return Response"),
        ("EXTENSIONS = {Unscheduling: 0}", "dropped", "request_scheduled"),
        ("EXTENSIONS = {Stopping: 0}", "dropped", "stopped the download"),
        ("SPIDER_MIDDLEWARES = {Skipping: 500}", "dropped", "did not reach"),
        ("SPIDER_MIDDLEWARES = {FailingAtOnce: 500}", "error", "my own bug"),
        ("SPIDER_MIDDLEWARES = {WrongInput: 500}", "error", "must return None"),
    ],
)
def test_a_page_that_a_component_loses_says_why(crawl, tmp_path, settings, outcome, reason):
    assert (crawl(settings)[0], state(tmp_path)) == (0, [("ok", 2)])
    ((found, why),) = query(tmp_path, "SELECT outcome, reason FROM site_pages WHERE page_url LIKE '%/p1'")
    assert (found, reason in why) == (outcome, True)


@pytest.mark.parametrize(
    ("settings", "exit_status", "status", "said"),
    [
        ("ITEM_PIPELINES = {Untitling: 25}", 1, "error", "TypeError: a page's title"),
        ("ITEM_PIPELINES = {'crawler.pipelines.StorePipeline': None}", 1, "dropped", "StorePipeline is switched off"),
        ("ITEM_PIPELINES = {FailingAtClose: 100}", 3, "ok", "my own bug"),
        ("ITEM_PIPELINES = {Forgetting: 100}; FEEDS = {'rows.json': {}}", 3, "ok", "NoneType"),
        ("FEEDS = {'theirs.py': {'format': 'json', 'mode': 'create'}}", 3, "ok", "already exists"),
        ("SPIDER_MIDDLEWARES = {FailingStart: 500}", 1, "waiting", "cannot go on"),
        ("DOWNLOADER_MIDDLEWARES = {Closing: 500}", 130, "waiting", "carries on"),
        ("DOWNLOADER_MIDDLEWARES = {'scrapy.downloadermiddlewares.retry.RetryMiddleware': None}", 0, "ok", "no effect"),
    ],
)
def test_a_run_says_what_went_wrong(crawl, tmp_path, settings, exit_status, status, said):
    found, _, err = crawl(settings)
    assert (found, state(tmp_path)[0][0], said in err) == (exit_status, status, True), err


@pytest.mark.parametrize("program", ["scrapy", "sitegist"])
@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("ITEM_PIPELINES = {'no_such.Pipeline': 25}", "no_such"),
        ("ADDONS = {'no_such.Addon': 1}", "no_such"),
        ("RETRY_TIMES = 'twice'", "RETRY_TIMES"),
        ("LOG_LEVEL = 'LOUD'", "LOUD"),
        ("LOG_FORMAT = '%(message'", "format"),
        ("FEEDS = {'rows.json': 'json'}", "cannot be used"),
        ("SCHEDULER = 'no_such.Scheduler'", "SCHEDULER cannot be"),
        ("LOG_FILE = 'no_such/crawl.log'", "no_such"),
        ("FEEDS = {'rows.txt': {'format': 'yaml'}}", "yaml"),
        ("FEEDS = {'tape://rows.json': {}}", "tape"),
        ("FEEDS = {'theirs.py/rows.json': {}}", "cannot write"),
    ],
)
def test_a_mistake_in_the_settings_is_one_line_before_any_request(crawl, server, program, settings, said):
    status, _, err = crawl(settings, program)
    assert (status, err.count("\n"), said in err, server.requests) == (2, 1, True, []), err


@pytest.mark.parametrize("settings", ["TWISTED_REACTOR = None", "TWISTED_REACTOR_ENABLED = False"])
def test_another_reactor_is_not_used(crawl, tmp_path, settings):
    status, _, err = crawl(settings, "scrapy")
    assert (status, state(tmp_path), "asyncio reactor" in err) == (0, [("ok", 3)], True)


def test_pipelines_pass_on_keys_of_their_own_and_one_numbered_30_comes_before_the_store(crawl, tmp_path):
    assert crawl("ITEM_PIPELINES = {Counting: 25, Titling: 30}")[0] == 0
    assert query(tmp_path, "SELECT DISTINCT title FROM site_pages WHERE outcome = 'ok'") == [("2 words",)]


def test_a_slow_pipeline_from_a_factory_gets_only_rows_and_the_run_then_ends_at_once(crawl):
    assert crawl("ITEM_PIPELINES = {Factory: 100}", "scrapy")[1].split() == ["dict", "prompt"]


def test_a_requests_own_cookies_are_sent(crawl, server):
    crawl("DOWNLOADER_MIDDLEWARES = {Consenting: 500}")
    assert {request.headers.get("cookie") for request in server.requests} == {"consent=yes"}


def test_an_xml_feed_is_well_formed_whatever_its_fields_are_called(crawl, server, tmp_path):
    crawl("FEEDS = {'rows.xml': {'fields': {'url': 'Web address'}}}")
    assert ElementTree.parse(tmp_path / "rows.xml").findtext("item/Web_address") == server.url


def test_a_subclass_with_settings_and_a_callback_of_its_own_keeps_the_projects_components(crawl, server, tmp_path):
    status, out, _ = crawl("SPIDER_MODULES = ['tests.crawl.careless_components']", "scrapy", "extended")
    assert (status, state(tmp_path)) == (0, [("ok", 2)])
    assert f'{{"seen": "{server.url}p1"}}' in out


def test_a_subclass_takes_arguments_of_its_own(crawl, tmp_path):
    settings = "SPIDER_MODULES = ['tests.crawl.careless_components']"
    status, out, _ = crawl(settings, "scrapy", "regional", "-acategory=north", "-alabel=x", "-amax_pages=2")
    assert (status, out.split(), state(tmp_path)) == (0, ["north", "x"], [("ok", 2)])
    status, _, err = crawl(settings, "scrapy", "extended", "-amax_pages=many")
    assert (status, "Traceback" in err, "Error: max_pages cannot be 'many'" in err) == (2, False, True)


def test_an_error_in_the_settings_module_is_one_line_with_its_place(crawl):
    status, _, err = crawl("USER_AGENT = {}['name']")
    assert (status, err.count("\n"), "KeyError: 'name' (theirs.py, line 3)" in err) == (2, 1, True)


def test_a_module_of_spiders_that_is_missing_is_one_line(crawl):
    status, _, err = crawl("SPIDER_MODULES = ['no_such']", "scrapy")
    assert (status, err.count("\n"), "no_such" in err) == (2, 1, True)


def test_the_spider_runs_in_scrapys_older_process_class(server, tmp_path):
    code = f"""
from scrapy.crawler import CrawlerProcess
from crawler.spider import SiteSpider
process = CrawlerProcess()
process.crawl(SiteSpider, url={server.url!r}, delay=0)
process.start()"""
    assert Finished(start("python", code, folder=tmp_path), tmp_path).exit_status == 0
    assert state(tmp_path) == [("ok", 3)]
