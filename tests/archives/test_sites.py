"""What becomes of the sites in an archive. One run reads them all, each on a host of its own."""

import gzip
import zlib

import brotli
import pytest
import zstandard

from tests.archives.warcs import record, records, sha1, write
from tests.crawl.running import run
from tests.crawl.web import answer, linked_pages, page, prose, redirect


def chunked(body, **headers):
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:70], body[70:], b""))
    return answer(chunks, Transfer_Encoding="chunked", **headers)


def html(name):
    return page(name).encode()


ENCODED = {
    "/chunked": chunked(html("/chunked")),
    "/both": chunked(gzip.compress(html("/both")), Content_Encoding="gzip"),
    "/deflate": answer(zlib.compress(html("/deflate")), Content_Encoding="deflate"),
    "/brotli": answer(brotli.compress(html("/brotli")), Content_Encoding="br"),
    "/zstd": answer(zstandard.compress(html("/zstd")), Content_Encoding="zstd"),
    "/decoded": answer(html("/decoded"), Content_Encoding="gzip", Transfer_Encoding="chunked"),
    "/untyped": answer(html("/untyped"), content_type=""),
}
HUGE = html("huge") + b" " * 2**24
SCATTERED = records("https://scattered.test", linked_pages(6))
FIRST = [
    *SCATTERED[::2],
    *records("http://encoded.test", {"/": page("home", *ENCODED)} | ENCODED),
    *records("http://huge.test", {"/": page("home", "/a", "/b"), "/a": answer(HUGE)}),
    record("http://huge.test/b", answer(gzip.compress(HUGE), Content_Encoding="gzip")),
    record("http://homeless.test/gone", "<title>Page not found</title><h1>404</h1>"),
    record("http://homeless.test/news/2020/rods", page("rods", *(f"/absent{n}" for n in range(500)))),
    record("http://homeless.test/shop/trugs?size=2", page("trugs")),
    record("http://refused.test/", answer("no", 403)),
    record("http://busy.test/", answer("later", 503)),
    record("http://busy.test/about", page("about")),
    *records("http://campus.test", {"/lab/": page("lab", "/lab/team", "/"), "/lab/team": page("team")}),
    *records("http://wider.test", {path: page(path) for path in ("/lab/", "/lab-shop/", "/lab/team")}),
    record("http://old.test/", redirect("https://scattered.test/")),
    record("http://hops.test/", redirect("https://www.hops.test/")),
    record("https://www.hops.test/", redirect("/start")),
    record("https://www.hops.test/start", page("start", "/loop", "/moved")),
    *records("https://www.hops.test", {"/loop": redirect("/pool"), "/pool": redirect("/loop")}),
    *records("https://www.hops.test", {"/moved": redirect("/here"), "/here": page("here")}),
    record("http://twice.test/", page("newer"), date="2025-06-01"),
    record("http://twice.test/", answer("down", 500), date="2025-07-01"),
    record("http://copy.test/", answer(""), "revisit", WARC_Payload_Digest=sha1(html("original"))),
    record("http://copy.test/b", b"", "revisit", WARC_Refers_To_Target_URI="http://busy.test/about"),
    record("http://copy.test/c", answer(""), "revisit", WARC_Payload_Digest=sha1(b"in another file")),
    record("<http://kept.test/>", html("kept"), "resource", Content_Type="text/html", WARC_Payload_Digest=""),
    record("http://pictures.test/logo.png", answer(b"\x89PNG", content_type="image/png")),
    record("http://asked.test/", b"GET / HTTP/1.1\r\n\r\n", "request"),
    record("dns:asked.test", b"20250304080000\nasked.test. 60 IN A 192.0.2.1"),
]
SECOND = [*SCATTERED[1::2], record("http://twice.test/", page("older")), record("http://first.test/", page("original"))]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    return run(folder, write(folder / "first.warc.gz", FIRST), write(folder / "second.warc", SECOND))


@pytest.fixture
def sites(finished):
    return {
        name.split("/")[2].removeprefix("www.").removesuffix(".test"): site for name, site in finished.sites.items()
    }


def test_each_host_with_pages_or_a_root_is_a_site_in_the_order_of_the_files(finished, sites):
    names = "scattered encoded huge homeless refused busy campus wider old hops twice copy kept first"
    assert list(sites) == names.split()
    assert [name for name, site in sites.items() if site.status != "ok"] == ["refused"]
    assert (sites["refused"].status, finished.exit_status) == ("blocked", 3)


def test_records_may_be_scattered_over_files(sites):
    assert sites["scattered"].pages == 6


def test_chunks_and_compression_are_undone(sites):
    assert [path for path in ENCODED if prose(path) not in sites["encoded"].text] == []


def test_the_size_limit_holds_as_stored_and_once_decompressed(sites):
    assert sites["huge"].outcomes == [("/", "ok"), ("/a", "too_large"), ("/b", "too_large")]


def test_a_site_needs_neither_a_home_page_nor_links(sites):
    homeless = sites["homeless"]
    assert (homeless.id, homeless.pages, homeless.reason) == ("http://homeless.test/", 2, "")
    assert any("no usable home page" in note for note in homeless.notes)
    assert prose("about") in sites["busy"].text


def test_a_captured_folder_is_a_site_of_its_own(sites):
    assert (sites["campus"].id, sites["campus"].pages) == ("http://campus.test/lab/", 2)
    assert (sites["wider"].id, sites["wider"].pages) == ("http://wider.test/", 3)


def test_redirects_are_followed_within_the_archive(sites):
    assert (sites["hops"].final_url, sites["hops"].pages) == ("https://www.hops.test/start", 2)
    assert ("/loop", "redirect_loop") in sites["hops"].outcomes
    assert (sites["old"].final_url, sites["old"].summary) == ("https://scattered.test/", sites["scattered"].summary)


def test_the_latest_good_capture_is_taken(sites):
    assert prose("newer") in sites["twice"].text
    assert "Read from an archive of 2025-06-01." in sites["twice"].notes


def test_a_revisit_has_the_text_of_its_original_or_is_reported(finished, sites):
    assert all(prose(name) in sites["copy"].text for name in ("original", "about"))
    assert "earlier capture, which none of these files holds: 1" in finished.err
