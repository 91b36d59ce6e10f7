"""Servers that answer oddly, slowly or not at all."""

import asyncio
import gzip
import resource
import sys

import pytest

from tests.crawl.running import run, serving
from tests.crawl.web import answer, endless, in_turn, linked_pages, page, prose, redirect, text

OPTIONS = ("--timeout", "4")
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
OPEN_ENDED = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n"


def beside_home(route):
    return {"/": page("home", "/odd", "/fine"), "/odd": route, "/fine": page("fine")}


def assert_costs_one_page(site, outcome):
    assert site.status == "ok"
    assert [each for _, each in site.outcomes if each != "ok"] == [outcome]
    assert site.kept == ["/", "/fine"]


@serving(
    beside_home(redirect("/leaflet.pdf")) | {"/leaflet.pdf": answer(b"%PDF-1.4 x", content_type="application/pdf")},
    beside_home(answer(PNG, content_type=None)),
    beside_home(answer(PNG)),
    beside_home(answer(bytes(range(32)) * 50)),
    beside_home(answer('{"a": 1}', content_type="application/json")),
    beside_home(answer("<rss><channel><title>News</title></channel></rss>", content_type="text/xml")),
    beside_home(text("Write <p> to start a paragraph.")),
)
def test_files_are_recorded_as_not_html(site):
    assert_costs_one_page(site, "not_html")


async def drip(request):
    request.writer.write(OPEN_ENDED)
    while not request.writer.is_closing():
        request.writer.write(b".")
        await asyncio.sleep(0.2)


async def silence(request):
    await asyncio.sleep(600)


@serving(beside_home(drip), beside_home(silence))
def test_a_slow_page_meets_the_time_cap(site):
    assert_costs_one_page(site, "timeout")


@serving(
    beside_home(endless(OPEN_ENDED, b"<p>more and more and more and more and more</p>")),
    beside_home(endless(b"HTTP/1.1 200 OK\r\n", b"X-Padding: more and more and more and more\r\n")),
    beside_home(endless(b"", b"HTTP/1.1 100 Continue\r\n\r\n")),
    beside_home(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 99999999999\r\n\r\n"),
    beside_home(answer(gzip.compress(bytes(40 * 2**20), 1), Content_Encoding="gzip")),
)
def test_a_huge_page_meets_the_size_cap(site):
    assert_costs_one_page(site, "too_large")


def cut_off(request):
    request.writer.write(answer(page("odd"))[:-50])


@serving(beside_home(lambda request: None), beside_home(b"SSH-2.0 hello\r\n\r\n"), beside_home(cut_off))
def test_a_broken_connection_has_a_reason(site):
    assert_costs_one_page(site, "unreachable")


@serving(
    beside_home(answer(status=500)),
    beside_home(answer(status=304)),
    beside_home(answer(status=302)),
    beside_home(redirect("http://[oops")),
    beside_home(redirect("file:///etc/hosts")),
    beside_home(answer("not gzip", Content_Encoding="gzip")),
)
def test_a_useless_answer_has_a_reason(site):
    assert_costs_one_page(site, "http_error")


@serving(
    beside_home(answer(page("odd")).replace(b"\r\n", b"\r\nno colon here\r\n", 1)),
    beside_home(answer(page("odd"), content_type=None)),
    beside_home(answer(gzip.compress(page("odd").encode()), Content_Encoding="gzip")),
    beside_home(answer(page("odd"), ETag="\u00e9\x01", Set_Cookie="=;;\u00e9; Expires=never")),
    beside_home(in_turn(answer(status=503), None, page("odd"))),
    beside_home(redirect("/caf\u00e9")) | {"/caf%C3%A9": page("odd")},
)
def test_a_page_survives_sloppy_headers_and_passing_trouble(site):
    assert prose("odd") in site.text


HOME = (page("home") + "</body></html>").encode()


def then_closing(head, body=HOME):
    return {"/": lambda request: request.writer.write(head + b"\r\n\r\n" + body)}


@serving(
    then_closing(b"HTTP/1.1  200  OK"),
    then_closing(b"\r\nHTTP/1.1 200 OK"),
    then_closing(b"HTTP/1.1 200 OK\r\nX Powered By: osiers\r\n: nameless\r\nPragma : no-cache"),
    then_closing(b"HTTP/1.1 200 OK\r\nContent-Security-Policy: " + b"img-src 'self'; " * 6000),
    then_closing(b"HTTP/1.1 200 OK\r\nContent-Length: -1"),
    then_closing(b"HTTP/1.1 200 OK\r\nContent-Length: 99999"),
    then_closing(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: identity"),
    then_closing(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked", b"%x\r\n%s\r\n" % (len(HOME), HOME)),
    then_closing(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked", b"%x  \r\n%s\r\n0 \r\n\r\n" % (len(HOME), HOME)),
    {"/": answer(HOME).replace(b"Length: ", b"Length: %d, " % len(HOME))},
    {"/": answer(HOME, Content_Encoding="gzip")},
    {"/": answer(gzip.compress(gzip.compress(HOME)), Content_Encoding="gzip, gzip")},
    {"/": answer("moved", 302, Location="/start", Content_Encoding="gzip"), "/start": answer(HOME)},
    {"/": redirect("/start", 300), "/start": answer(HOME)},
    {"/": in_turn(redirect("/", Set_Cookie="a=1"), redirect("/", Set_Cookie="b=1"), answer(HOME))},
    {"/": answer(HOME, content_type="text/plain")},
    {"/": answer(b'<?xml version="1.0"?>' + HOME, content_type="application/xml")},
)
def test_a_server_that_breaks_the_protocol_on_its_home_page_loses_no_site(site):
    assert site.status == "ok"
    assert prose("home") in site.text


@serving(linked_pages(200) | {f"/p{n}": answer(status=501) for n in range(4, 200)})
def test_a_site_that_keeps_failing_is_left_alone(site):
    assert (site.status, site.pages) == ("ok", 4)
    assert "failures in a row" in site.reason
    assert len(site.server.requests) < 40


ACCENTED = "The crème brûlée at Renée’s café"
HTML = f"<html><body><p>{ACCENTED}</p><p>{prose('home')}</p>"


@serving(
    {"/": answer(HTML.encode("cp1252"), content_type="text/html")},
    {"/": answer(HTML.encode(), content_type="text/html")},
    {"/": answer(HTML.encode("utf-8-sig"), content_type="text/html; charset=iso-8859-1")},
    {"/": answer(HTML.encode() + b"<meta", content_type="text/html")},
    {"/": answer(HTML.encode("utf-16"), content_type="text/html")},
    {"/": answer(HTML.encode(), content_type="text/html; charset=uft-8")},
    {"/": answer(HTML.encode("cp1252"), content_type="text/html; charset=windoze-1252")},
    {"/": answer(("<meta charset=latin1>" + HTML).encode("cp1252"), content_type="text/html")},
)
def test_text_is_decoded_as_a_browser_would(site):
    assert ACCENTED in site.text


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_hostile_pages_are_refused_or_cut_short_under_caps_on_memory_and_time(web, tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    routes = {
        "/": page("home", "/bomb", "/deep", "/wide"),
        "/bomb": answer(gzip.compress(bytes(2**24), 1) * 200, Content_Encoding="gzip"),
        "/deep": "<div>" * 1_000_000 + "deep",
        "/wide": "<p><a href=/>wide</a>" * 300_000,
        "/sitemap.xml": text(f'<!DOCTYPE urlset [<!ENTITY e0 "ha">{entities}]><urlset><loc>/&e12;</loc></urlset>'),
    }

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    site = run(tmp_path, web.site(routes).url, "--delay", "0", preexec_fn=cap).site
    assert (site.status, site.kept) == ("ok", ["/", "/deep", "/wide"])
    assert ("/bomb", "too_large") in site.outcomes
    assert any("limit" in note for note in site.notes)
