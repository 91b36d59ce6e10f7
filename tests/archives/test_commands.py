"""Archives as targets of the commands."""

import gzip
import json
import shutil
import subprocess

import pytest

from tests.archives.warcs import packed, record, records, write
from tests.crawl.running import QUICK, Finished, run, scrapy_crawl, start
from tests.crawl.web import answer, linked_pages, page, redirect, text


@pytest.mark.skipif(not shutil.which("wget"), reason="needs wget on the PATH")
@pytest.mark.parametrize(("name", "options"), [("site.warc.gz", []), ("site.warc", ["--no-warc-compression"])])
@pytest.mark.parametrize("max_pages", [8, 100])
def test_what_wget_writes_gives_the_summary_of_a_live_crawl(web, tmp_path, name, options, max_pages):
    routes = linked_pages(20) | {
        "/robots.txt": text("User-agent: *\nDisallow: /private"),
        "/p1": page("p1", "/moved", "/missing", "/private", "/zipped", "/list.pdf", body='<img src="/logo.png">'),
        "/moved": redirect("/shop/"),
        "/shop/": answer(page("café").encode("cp1252"), content_type="text/html; charset=windows-1252"),
        "/private": page("private"),
        "/zipped": answer(gzip.compress(page("zipped").encode()), Content_Encoding="gzip"),
        "/logo.png": answer(b"\x89PNG", content_type="image/png"),
    }
    server = web.site(routes)
    wget = ["wget", "--no-config", "--no-proxy", "-q", "-r", "-p", "--warc-file=site", *options, server.url]
    subprocess.run(wget, cwd=tmp_path, check=False, timeout=60)  # the missing page sets its status
    live = run(tmp_path, server.url, "--max-pages", max_pages, "--db", "live.db", *QUICK).site
    server.requests.clear()
    archived = run(tmp_path, name, "--max-pages", max_pages, *QUICK).site
    assert live.pages == min(max_pages, 22)
    for field in ("id", "status", "reason", "language", "pages", "phrases", "sentences"):
        assert getattr(archived, field) == getattr(live, field)
    assert server.requests == []


def test_a_damaged_record_is_one_line_and_the_rest_are_summarised(tmp_path):
    first, second, third = map(packed, records("http://osier.test", linked_pages(3)))
    (tmp_path / "crawl.warc.gz").write_bytes(first + second[:100] + third)
    finished = run(tmp_path, "crawl.warc.gz")
    assert (finished.exit_status, finished.site.kept) == (3, ["/", "/p2"])
    (line,) = finished.err.splitlines()
    assert line.startswith(f"crawl.warc.gz, byte {len(first):,}: skipped")


def test_archives_mix_with_addresses_and_are_known_by_content_and_limited_like_lists(web, tmp_path):
    write(tmp_path / "download.gz", [record(f"http://{name}.test/", page(name)) for name in "abc"])
    server = web.site(linked_pages(2))
    sites = run(tmp_path, server.url, "download.gz", "--limit", 2).sites
    assert {name: site.pages for name, site in sites.items()} == {
        server.url: 2,
        "http://a.test/": 1,
        "http://b.test/": 1,
    }


def test_scrapy_crawl_takes_patterns_of_files(tmp_path):
    for number, each in enumerate(records("http://osier.test", linked_pages(3))):
        write(tmp_path / f"part-{number}.warc.gz", [each])
    files = f"{tmp_path}/part-[01].warc.gz, {tmp_path}/part-2.warc.gz"
    assert scrapy_crawl(tmp_path, "-O", tmp_path / "rows.jsonl", warc=files).exit_status == 0
    assert json.loads((tmp_path / "rows.jsonl").read_text())["pages"] == 3


@pytest.mark.parametrize(
    ("content", "message"), [(None, "no such file"), (b"", "no web page"), (b"<p>", "no web page")]
)
def test_a_useless_file_is_a_clear_error_and_makes_no_database(tmp_path, content, message):
    if content is not None:
        (tmp_path / "crawl.warc").write_bytes(content)
    finished = run(tmp_path, "crawl.warc")
    assert finished.exit_status == 1
    assert f"crawl.warc: {message}" in finished.err
    assert not (tmp_path / "sitegist.db").exists()


def test_an_archive_cannot_be_queued_as_workers_would_crawl_its_sites(tmp_path):
    pytest.importorskip("procrastinate")
    write(tmp_path / "crawl.warc", [record("http://osier.test/", page("home"))])
    finished = Finished(start("sitegist", "enqueue", "crawl.warc", folder=tmp_path), tmp_path)
    assert (finished.exit_status, "is an archive" in finished.err) == (2, True)


def test_an_archive_under_an_unknown_users_home_is_a_missing_file(tmp_path):
    finished = scrapy_crawl(tmp_path, warc="~no-such-weaver/old.warc")
    assert (finished.exit_status, finished.err.splitlines()[-1]) == (1, "Error: old.warc: no such file")
