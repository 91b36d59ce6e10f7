"""`sitegist run`, `scrapy crawl site` and `sitegist.summarize`, as users call them."""

import asyncio
import csv
import io
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from sitegist.cli.main import main
from sitegist.sites import SiteError, summarize
from tests.crawl.running import QUICK, query, run, scrapy_crawl, write_list
from tests.crawl.web import linked_pages, page


def test_scrapy_crawl_stores_classified_pages_and_exports_only_summaries(web, tmp_path):
    server, feed = web.site(linked_pages(8)), tmp_path / "out.jsonl"
    finished = scrapy_crawl(tmp_path, "-O", feed, url=server.url, max_pages=5, delay=0)
    (row,) = map(json.loads, feed.read_text().splitlines())
    assert (finished.exit_status, row["status"], row["pages"]) == (0, "ok", 5)
    assert row["phrases"][0]["phrase"] in finished.err
    assert row["phrases"][0]["phrase"] in query(tmp_path, "SELECT summary FROM site_summaries")[0][0]
    assert ("narrative",) in query(tmp_path, "SELECT kind FROM page_paragraphs")


def test_each_slow_library_is_loaded_by_one_process_only(web, tmp_path):
    finished = run(tmp_path, web.site(linked_pages(3)).url, *QUICK, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = [line.rpartition("|")[2].strip() for line in finished.err.splitlines()]
    assert [loaded.count(name) for name in ("scrapy", "sqlalchemy", "numpy")] == [1, 1, 1]


def test_a_csv_feed_is_fit_for_a_spreadsheet(web, tmp_path):
    sites, feed = write_list(tmp_path, {"=1+1": web.site(linked_pages(2)).url}), tmp_path / "out.csv"
    scrapy_crawl(tmp_path, "-O", feed, list=sites, allow_private=True, delay=0)
    (row,) = csv.DictReader(feed.read_text("utf-8").splitlines())
    assert row["\ufeffid"] == "'=1+1"
    assert [(row["summary"],)] == query(tmp_path, "SELECT summary FROM site_summaries")


def test_a_csv_feed_has_the_layout_of_run_and_export(web, tmp_path):
    sites, feed = tmp_path / "sites.csv", tmp_path / "out.csv"
    url = web.site(linked_pages(2)).url
    sites.write_text(f"url,status,phrases\n{url},client,\nhttp://[oops,,mine\n")
    printed = run(tmp_path, sites, *QUICK, "--format", "csv").out
    scrapy_crawl(tmp_path, "-O", feed, list=sites, allow_private=True, max_age="1d")
    exported = CliRunner().invoke(main, ["export", "--db", str(tmp_path / "sitegist.db")]).stdout
    assert feed.read_text("utf-8").splitlines() == printed.splitlines() == exported.splitlines()
    good, bad = csv.DictReader(printed.splitlines())
    assert (good["status"], good["list_status"], bad["phrases"]) == ("ok", "client", "mine")


def test_pages_are_stored_with_their_depth(web, tmp_path):
    run(tmp_path, web.site({"/": page("home", "/a"), "/a": page("a", "/b"), "/b": page("b")}).url, *QUICK)
    assert query(tmp_path, "SELECT depth FROM site_pages WHERE outcome = 'ok' ORDER BY page_url") == [(0,), (1,), (2,)]


def test_every_row_of_a_list_gets_a_result(web, tmp_path):
    server = web.site(linked_pages(3))
    rows = f"id,url,town\na,{server.url},Ely\nb,{server.url}index.html,Hull\nc,http://[oops,Rye\nd,{web.refusing_url()},Diss\n"
    finished = run(tmp_path, "-", *QUICK, "--format", "csv", stdin=rows)
    printed = csv.DictReader(io.StringIO(finished.out.removeprefix("\ufeff")))
    assert [(row["status"], row["town"]) for row in printed] == [
        ("ok", "Ely"),
        ("ok", "Hull"),
        ("bad_address", "Rye"),
        ("unreachable", "Diss"),
    ]
    assert (finished.exit_status, server.paths.count("/")) == (3, 1)
    assert "line 4" in finished.err


def test_dead_sites_fail_with_plain_reasons(web, tmp_path):
    finished = run(tmp_path, write_list(tmp_path, {"shut": web.refusing_url(), "gone": "http://missing.test/"}), *QUICK)
    assert finished.exit_status == 1
    assert [row["reason"] for row in finished.rows] == [
        "the connection was refused",
        "the host name missing.test was not found",
    ]


@pytest.mark.parametrize("front", ["sitegist", "scrapy"])
@pytest.mark.parametrize(
    ("arguments", "exit_status", "words"),
    [
        ({}, 1, "refused"),
        ({"url": "ftp://osier.test/"}, 2, "not a web address"),
        ({"max_pages": "0"}, 2, "max_pages"),
        ({"db": "no/such/folder/x.db"}, 1, "database"),
    ],
)
def test_trouble_is_one_line_and_a_failing_status(web, tmp_path, front, arguments, exit_status, words):
    arguments = {"url": web.refusing_url()} | arguments
    if front == "scrapy":
        finished = scrapy_crawl(tmp_path, "-sSTATS_DUMP=0", **arguments)
    else:
        url = arguments.pop("url")
        finished = run(tmp_path, url, *(f"--{name.replace('_', '-')}={value}" for name, value in arguments.items()))
    assert (finished.exit_status, finished.err.count("\n")) == (exit_status, 1)
    assert words in finished.err


def test_summarize_is_repeatable_and_works_inside_a_running_loop(web, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    url = web.site(linked_pages(6)).url

    async def notebook_cell():
        return summarize(url, max_pages=4, delay=0)

    first, second = summarize(url, max_pages=4, delay=0), asyncio.run(notebook_cell())
    assert first.pages == 4
    assert first.phrases == second.phrases != []
    assert list(tmp_path.iterdir()) == []


def test_summarize_needs_no_main_guard(web, tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import sys\nfrom sitegist.sites import summarize\nprint(summarize(sys.argv[1], delay=0).pages)")
    done = subprocess.run([sys.executable, script, web.site(linked_pages(2)).url], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("2\n", "")


def test_summarize_says_why_there_is_no_summary(web):
    with pytest.raises(SiteError, match="refused") as raised:
        summarize(web.refusing_url())
    assert raised.value.status == "unreachable"
    with pytest.raises(ValueError, match="no option 'pages'"):
        summarize(web.refusing_url(), pages=3)


def test_summarize_does_not_take_a_list_for_a_host():
    with pytest.raises(ValueError, match="summarize_all crawls a list"):
        summarize("./sites.csv")
