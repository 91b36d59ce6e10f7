"""Stored analyses carry a version, and those of another version are made again from the stored HTML."""

import hashlib
import tomllib
from pathlib import Path

import msgspec

from crawler.analysis import steps
from crawler.analysis.download import Download
from crawler.analysis.packing import ANALYSIS_VERSION, unpack_page
from extraction.models import MODELS
from storage.records import Fetch
from tests.crawl.running import QUICK
from tests.crawl.test_recrawl import with_validators
from tests.crawl.web import answer, linked_pages, page, prose
from tests.queue.commands import Gate, eventually, sitegist  # noqa: F401
from tests.storage.databases import db, postgres_db, postgres_server, sqlite_db  # noqa: F401

# The digest of each version's output. Add a line and raise `ANALYSIS_VERSION`; never change a line.
OUTPUTS = [
    "18464bfffb8c85b6",
    "3ae16d74af2d9468",
]
SAMPLES = Path(__file__).with_name("analysed")


def analysis_of(html):
    download = Download(Fetch("/", "ok", location="https://osier.test/shop/"), "text/html", html, is_home=True)
    (parsed,) = steps.parse_downloads([download])
    analysis = parsed.fetch.analysis or steps.class_narrative(steps.class_by_length([parsed.unclassified]))[0]
    return msgspec.json.encode(unpack_page(analysis))


def test_the_version_changes_with_the_output():
    pages = [html for file in sorted(SAMPLES.iterdir()) for html in file.read_bytes().split(b"<!-- next page -->")]
    # No samples could show every change to the model or the word lists, so those count as they are.
    lists = [tomllib.loads(file.read_text("utf-8")) for file in sorted((MODELS.parent / "pages").rglob("*.toml"))]
    data = [msgspec.json.encode(lists), (MODELS / "paragraphs.npz").read_bytes()]
    digest = hashlib.sha256(b"".join([*map(analysis_of, pages), *data]))
    assert (len(OUTPUTS), OUTPUTS[-1]) == (ANALYSIS_VERSION, digest.hexdigest()[:16])


def outdate(sitegist):  # noqa: F811
    """Leave only what any version can count on: the HTML, and that there was an analysis."""
    sitegist.sql("UPDATE fetches SET analysis = url_digest WHERE analysis IS NOT NULL")


def test_a_recrawl_analyses_unchanged_pages_again_without_fetching_them(web, sitegist):  # noqa: F811
    pages = linked_pages(6) | {"/p1": "<p>Köln, Töpferstraße: wir flechten Körbe für den Markt.</p>"}
    server = web.site(with_validators(pages))
    first = sitegist.run("run", server.url, *QUICK, "--format", "jsonl").site
    paragraphs = sorted(sitegist.sql("SELECT * FROM page_paragraphs"))
    outdate(sitegist)
    server.requests.clear()
    again = sitegist.run("run", server.url, *QUICK, "--format", "jsonl").site
    assert (again.status, again.phrases) == ("ok", first.phrases)
    assert sorted(sitegist.sql("SELECT * FROM page_paragraphs")) == paragraphs
    assert [request.path for request in server.requests if request.status == 200] == []


def test_half_a_page_that_an_earlier_version_stored_is_fetched_whole(web, sitegist):  # noqa: F811
    whole = page("home", body=f"<p>{prose('second')}</p>")
    server = web.site({"/": answer(whole[: whole.rindex("repair")], ETag='"1"')})
    sitegist.run("run", server.url, *QUICK)
    outdate(sitegist)
    server.routes["/"] = lambda r: answer(status=304) if "if-none-match" in r.headers else answer(whole, ETag='"1"')
    sitegist.run("run", server.url, *QUICK)
    assert (prose("second"),) in sitegist.sql("SELECT text FROM page_paragraphs")


def test_a_resumed_run_analyses_its_stored_pages_again(web, sitegist):  # noqa: F811
    pages = linked_pages(4, "/home/p")
    gate = Gate(pages["/home/p3"])
    doorway = answer("<title>Osier Works</title>", Refresh="0; url=/home/")
    server = web.site(pages | {"/": doorway, "/home/": pages["/"], "/home/p3": gate})
    process = sitegist.start("run", server.url, *QUICK)
    eventually(lambda: gate.requests and sitegist.sql("SELECT count(*) FROM fetches") == [(4,)])
    process.kill()
    process.communicate()
    outdate(sitegist)
    gate.is_open = True
    assert sitegist.run("run", server.url, *QUICK, "--format", "jsonl").site.pages == 4
    assert [server.paths.count(path) for path in ("/", "/home/", "/home/p1")] == [1, 1, 1]
