"""No value that a server sends fails a write or ends a run, and its bytes go back to it unchanged."""

import json
import random

import pytest

from tests.crawl.running import QUICK, serving, write_list
from tests.crawl.web import answer, page, prose, redirect
from tests.queue.commands import sitegist
from tests.storage.databases import db, postgres_db, postgres_server, sqlite_db

__all__ = ["db", "postgres_db", "postgres_server", "sitegist", "sqlite_db"]

NUMBERS = [b"100000000000000000000", b"2147483648", b"-1", b"-200", b"0", b"1000", b"9" * 5000, b"2_0", b"inf", b"nan"]
ODD = [
    *NUMBERS,
    *(b"\0", b"\xfc", b"\xed\xa0\x80", b"\xff\xfe", b"\x1b[2J", b"\xc3\xa0", b"\x85", b"%00", b"%", b'"', b"w" * 9000),
    *(b"&#0;", b"&#xD800;", b"&#x110000;", rb"\ud800", rb"\u0000", b"+2AA-", b"\xef\xbf\xbf", b"[", b";", b""),
    *(b"Fri, 31 Dec 9999 23:59:59 -2359", b"Mon, 01 Jan 0001 00:00:00 +2359", b"1 Foo 99999999999 25:61:61 GMT"),
]
CHARSETS = [b"utf-8", b"utf-7", b"utf-16", b"unicode_escape", b"raw_unicode_escape", b"idna", b"hex", b"gb18030"]
HEADERS = [
    *(b"%s: @" % name for name in (b"ETag", b"Last-Modified", b"Date", b"Vary", b"Refresh", b"Content-Range")),
    *(b"Content-Encoding: @", b"Content-Type: @", b"Content-Disposition: attachment; filename=@", b"X-@: @"),
    *(b"Set-Cookie: @=@", b"Set-Cookie: a=b; Expires=@", b"Set-Cookie: a=b; Max-Age=@; Version=@; Port=@"),
    *(b"Set-Cookie: a=b; Path=/@; Domain=@", b"Refresh: @; url=/@", b"Location: /@", b"Location: http://@/"),
]
MARKUP = [
    *(b"<title>Osier @ Works</title>", b'<meta name="description" content="Willow @ baskets">', b'<html lang="@">'),
    *(b'<a href="/@">more @</a>', b'<base href="@">', b'<meta charset="@">', b"<h1>Willow @ baskets</h1>"),
    b'<script type="application/ld+json">{"@type": "Organization", "name": "Osier @", "description": "@"}</script>',
    b"<p>We weave willow @ baskets for the farms of the valley, and willow @ baskets for the town.</p>",
]


def filled(chance, templates, count):
    chosen = (template.replace(b"@type", b"\1").split(b"@") for template in chance.sample(templates, count))
    return [chance.choice(ODD).join(parts).replace(b"\1", b"@type") for parts in chosen]


def odd_answer(chance, name, *links, status=b"200"):
    body = b"".join(filled(chance, MARKUP, 4)) + page(name, *links).encode()
    head = [b"HTTP/1.1 %s Status" % status, b"Content-Length: %d" % len(body)]
    head += [b"Content-Type: text/html; charset=" + chance.choice(CHARSETS + ODD[:15]), *filled(chance, HEADERS, 3)]
    if status != b"200":
        head += filled(chance, [b"Retry-After: @"], 1)
    return b"\r\n".join(head) + b"\r\n\r\n" + body


def odd_site(chance):
    statuses = {f"/p{n}": chance.choice([b"200"] * 9 + [b"206", b"302", b"403", *NUMBERS]) for n in range(8)}
    lines = [b"Crawl-delay: -@", b"Disallow: /x@", b"Sitemap: /@", b"Sitemap: http://@/", b"Allow: @"]
    return {path: odd_answer(chance, path, status=status) for path, status in statuses.items()} | {
        "/": odd_answer(chance, "home", *statuses),
        "/robots.txt": answer(b"\n".join([b"User-agent: *", *filled(chance, lines, 3)]), content_type="text/plain"),
        "/sitemap.xml": answer(b"".join(filled(chance, [b"<loc>/@</loc>", b"<loc>http://@/</loc>"], 2))),
    }


@pytest.mark.parametrize("seed", [1])
def test_a_run_ends_well_whatever_its_servers_send(sitegist, web, seed):
    chance = random.Random(seed)
    urls = {number: web.site(odd_site(chance)).url for number in range(40)}
    urls["huge"] = web.site({"/": f"<title>{'Osier ' * 10**6}</title>{page('home')}"}).url
    listed = write_list(sitegist.folder, urls)
    for _ in range(2):  # the second run sends back what the first has stored
        finished = sitegist.run("run", listed, "--format", "jsonl", *QUICK)
        rows = list(map(json.loads, finished.out.split("\n")[:-1]))
        assert len(rows) == len(urls)
        assert [row["reason"] for row in rows if row["status"] in ("waiting", "error")] == []
        assert sum(row["status"] == "ok" for row in rows) > len(urls) / 2
    assert sitegist.sql("SELECT reason FROM fetches WHERE outcome = 'error'") == []
    assert sitegist.sql("SELECT count(*) FROM page_paragraphs") > [(0,)]


@serving(*({"/": page("home", "/odd"), "/odd": answer(page("odd"), status)} for status in (10**20, 2**31, -200, 0)))
def test_a_status_that_is_none_fails_its_page_only(site):
    assert (site.status, site.outcomes) == ("ok", [("/", "ok"), ("/odd", "http_error")])


def raw_redirect(header):
    return redirect("/").replace(b"Location: /", header)


def wanting_cookie(cookie, also=b""):
    sending = raw_redirect(b"Location: /\r\n%sSet-Cookie: %s; Path=/" % (also, cookie))
    return {"/": lambda request: page("home") if request.headers.get("cookie") == cookie.decode("latin-1") else sending}


@serving(
    *map(wanting_cookie, [b"town=M\xfcnster", b"f\xfcr=1", b"at=voil\xc3\xa0", b"a=%FC\xfc%25", b'a="\xfc"']),
    wanting_cookie(b"a=1", also=b"Set-Cookie: b=\0\r\nSet-Cookie: c=%s\r\n" % (b"w" * 5000)),
    {"/": raw_redirect(b"Location: /t\xf6pfe?f\xfcr"), "/t%F6pfe?f%FCr": page("home")},
    {"/": raw_redirect(b"Location: /voil\xc3\xa0"), "/voil%C3%A0": page("home")},
)
def test_the_bytes_of_a_cookie_or_a_location_go_back_as_they_came(site):
    assert prose("home") in site.text


def test_the_bytes_of_an_etag_go_back_as_they_came(sitegist, web):
    server = web.site({"/": answer(page("home"), ETag="@").replace(b"@", b'"f\xfcr\xc3\xa0"')})
    for _ in range(2):
        sitegist.run("run", server.url, *QUICK)
    assert [each.headers.get("if-none-match") for each in server.requests if each.path == "/"] == [
        None,
        '"f\xfcr\xc3\xa0"',
    ]
