"""The examples of docs/scrapy.md, each run from a copy of the project whose settings.py has been edited."""

import json
import re
import shutil

import pytest

from tests.crawl.running import ROOT, Finished, query, start
from tests.crawl.web import linked_pages, page, prose
from tests.queue.commands import Sitegist
from tests.storage.databases import postgres_db, postgres_server  # noqa: F401

SECTIONS = dict(re.findall(r"^## (.*)\n((?:(?!^## ).*\n)*)", (ROOT / "docs/scrapy.md").read_text("utf-8"), re.M))
SITE = linked_pages(3) | {
    "/": page("home", "/p1", "/p2", "/vacancies", body="<p>Sponsored: the best wicker varnish in the valley.</p>"),
    "/vacancies": page("vacancies"),
}


def edit_project(folder, heading):
    """The copy comes first on the path that this returns."""
    copy = folder / "project"
    shutil.copytree(ROOT / "crawler", copy / "crawler", ignore=shutil.ignore_patterns("__pycache__"))
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", SECTIONS[heading], re.S):
        with (copy / name).open("a", encoding="utf-8") as file:
            file.write(code)
    return {"PYTHONPATH": f"{copy}:{ROOT}", "SCRAPY_SETTINGS_MODULE": "crawler.settings"}


@pytest.fixture(params=["scrapy", "sitegist"])
def crawl(request, tmp_path):
    def crawl(heading, url, delay=("0",)):
        env = edit_project(tmp_path, heading) if heading else crawl.env
        crawl.env = env
        if request.param == "scrapy":
            words = ["crawl", "site", "-a", f"url={url}", *(f"-adelay={each}" for each in delay)]
        else:
            words = ["run", url, *(f"--delay={each}" for each in delay)]
            env = {"PYTHONPATH": env["PYTHONPATH"]}
        finished = Finished(start(request.param, *words, folder=tmp_path, env=env, cwd=tmp_path), tmp_path)
        assert finished.exit_status == 0, finished.err
        return finished

    return crawl


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def outcome_of_vacancies(folder):
    return query(folder, "SELECT outcome, reason FROM site_pages WHERE page_url LIKE '%/vacancies'")


def test_the_delay_and_a_feed(web, tmp_path, crawl):
    server = web.site(linked_pages(2))
    crawl("Slow down, and write a feed", server.url, delay=())
    assert [row["status"] for row in lines(tmp_path / "rows.jsonl")] == ["ok"]
    assert server.requests[-1].time - server.requests[0].time > 0.28 * (len(server.requests) - 1)


@pytest.mark.parametrize("way", ["python", "schedule", "worker"])
def test_every_other_way_of_crawling_obeys_the_settings(web, tmp_path, request, way):
    url = web.site({"/": page("home")}).url
    commands = Sitegist(tmp_path, request.getfixturevalue("postgres_db") if way == "worker" else str(tmp_path / "x.db"))
    commands.env["PYTHONPATH"] = edit_project(tmp_path, "Slow down, and write a feed")["PYTHONPATH"]
    if way == "python":
        code = f"import sitegist; sitegist.summarize({url!r})"
        Finished(start("python", code, folder=tmp_path, env=commands.env), tmp_path)
    elif way == "schedule":
        commands.call("schedule", "add", "daily", url, "--cron", "@daily", "--now")
        commands.run("schedule", "run", "--once")
    else:
        commands.call("enqueue", url)
        commands.run("worker", "--until-empty")
    assert [(row["url"], row["status"]) for row in lines(tmp_path / "rows.jsonl")] == [(url, "ok")]


def test_a_pipeline_for_pages(web, tmp_path, crawl):
    server = web.site(SITE)
    for heading in ("Read or change each page", None):  # the second time, the pages are unchanged
        (tmp_path / "narrative.jsonl").unlink(missing_ok=True)
        crawl(heading, server.url)
        written = {each["url"]: each["narrative"] for each in lines(tmp_path / "narrative.jsonl")}
        assert written == {server.url + path: [prose(f"/{path}" if path else "home")] for path in ("", "p1", "p2")}
        assert outcome_of_vacancies(tmp_path) == [("dropped", "a pipeline dropped it: a job advert")]
        assert query(tmp_path, "SELECT text FROM page_paragraphs WHERE text LIKE '%Sponsored%'") == []
        assert query(tmp_path, "SELECT count(*) FROM bodies") == [(3,)]


def test_a_pipeline_for_rows(web, tmp_path, crawl):
    server = web.site(SITE)
    crawl("Work on each site's row", server.url)
    ((about,),) = query(tmp_path, "SELECT phrase FROM site_phrases WHERE method = 'gist' AND rank = 1")
    assert (tmp_path / "about.csv").read_text("utf-8-sig").splitlines() == ["url,about", f"{server.url},{about}"]


def test_a_downloader_middleware_and_the_cache(web, tmp_path, crawl):
    server = web.site(SITE)
    crawl("Change requests, and cache responses", server.url)
    assert {request.headers["from"] for request in server.requests} == {"ops@example.org"}
    assert outcome_of_vacancies(tmp_path) == [("dropped", "a middleware dropped the request: a job advert")]
    server.requests.clear()
    crawl(None, server.url)
    assert server.requests == []


def test_a_spider_middleware_and_the_stats(web, tmp_path, crawl):
    server = web.site(SITE)
    crawl("Filter the spider's output, and read the stats", server.url)
    assert outcome_of_vacancies(tmp_path) == [("dropped", "a spider middleware dropped it")]
    log = (tmp_path / "crawl.log").read_text("utf-8")
    for stat in ("'vacancies/skipped': 1", f"'downloader/request_count': {len(server.requests)},", "'sites/ok': 1,"):
        assert stat in log
    assert "item_dropped_count" not in log


def test_the_manual_lists_the_middlewares_as_they_are():
    from crawler.spider import COMPONENTS

    table = SECTIONS["Change requests, and cache responses"]
    for path, number in COMPONENTS["DOWNLOADER_MIDDLEWARES_BASE"].items():
        name = path if path.startswith("crawler") else path.rpartition(".")[2]
        assert re.search(rf"^\| [\d, ]*{number}[\d, ]* \|.*`{name}`", table, re.M), path
